#include "report/text/csv.h"

#include "base/text.h"

namespace novikoff {

std::string CsvCell(std::string_view text) {
  std::string cell = Printable(text);
  // Folding shows the full-width forms, which some spreadsheets take for a formula too.
  const std::string start = Fold(cell);
  const bool is_harmless = cell == "+" || cell == "-" || ParsePlainNumber(cell);
  if (!start.empty() && std::string_view("=+-@").contains(start[0]) && !is_harmless)
    cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace novikoff
