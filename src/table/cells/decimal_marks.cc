#include "table/cells/decimal_marks.h"

#include <fmt/format.h>

#include "base/text.h"
#include "table/cells/cell_reader.h"
#include "table/cells/numbers.h"
#include "table/cells/quick_number.h"

namespace novikoff {

void MarkEvidence::Add(const std::string& cell) {
  const NumberReadings readings = ReadingsOf(cell);
  point = point || (readings.with_point && !readings.with_comma);
  comma = comma || (readings.with_comma && !readings.with_point);
  ambiguous = ambiguous || readings.is_ambiguous();
  ambiguous_point = ambiguous_point || (readings.is_ambiguous() && cell.contains('.'));
  whole = whole || (readings.with_point && readings.with_point == readings.with_comma);
  words = words || (!cell.empty() && !readings.is_number());
}

std::optional<DecimalMark> MarkEvidence::mark() const {
  if (!point && !comma) return std::nullopt;
  return point && comma ? DecimalMark::kUnknown
                        : (point ? DecimalMark::kPoint : DecimalMark::kComma);
}

void FindDecimalMarks(Layout& layout,
                      const std::function<DecimalMark(const MarkEvidence&)>& unproved) {
  std::vector<MarkEvidence> columns(layout.width());
  MarkEvidence table;
  for (size_t j = 0; j < layout.width(); ++j) {
    if (layout.types[j] != DeclaredType::kNone) continue;
    for (const Cells& row : layout.sample) {
      // Once a point is proved, only a cell with a comma can add anything.
      if (!columns[j].point || row[j].contains(',')) columns[j].Add(row[j]);
    }
    table.point = table.point || columns[j].point;
    table.comma = table.comma || columns[j].comma;
    table.ambiguous = table.ambiguous || columns[j].ambiguous;
  }
  layout.decimals.clear();
  for (const MarkEvidence& column : columns)
    layout.decimals.push_back(column.mark().value_or(table.mark().value_or(unproved(column))));
  using Basis = Layout::MarkBasis;
  layout.mark_basis =
      table.mark() ? Basis::kProof : (table.ambiguous ? Basis::kAmbiguous : Basis::kNone);
}

char QuickMarkOf(const Layout& layout, size_t column) {
  const bool has_basis = layout.mark_basis != Layout::MarkBasis::kNone;
  return QuickMark(has_basis ? layout.decimals[column] : DecimalMark::kUnknown);
}

size_t MarkWatch::GroupOf(size_t column) const {
  return layout_.mark_basis == Layout::MarkBasis::kProof ? column : 0;
}

void MarkWatch::NoteAmbiguous(size_t column, size_t line, std::string_view text) {
  if (!ambiguous_.contains(GroupOf(column)))
    ambiguous_[GroupOf(column)] = {column, line, std::string(text)};
}

void MarkWatch::NoteContrary(size_t column, size_t line, std::string_view text) {
  if (!contrary_.contains(GroupOf(column)))
    contrary_[GroupOf(column)] = {column, line, std::string(text)};
}

void MarkWatch::Clear() {
  ambiguous_.clear();
  contrary_.clear();
}

void MarkWatch::Add(const MarkWatch& chunk) {
  ambiguous_.insert(chunk.ambiguous_.begin(), chunk.ambiguous_.end());
  for (const auto& entry : chunk.contrary_) {
    if (!contrary_.insert(entry).second) continue;
    // The quick way has passed over the sample's cells without a look.
    for (size_t column = 0; column < layout_.width(); ++column) {
      if (GroupOf(column) != entry.first || layout_.types[column] != DeclaredType::kNone) continue;
      for (const Cells& row : layout_.sample) {
        if (ReadingsOf(row[column]).is_ambiguous()) NoteAmbiguous(column, 0, row[column]);
      }
    }
  }
  for (const auto& [group, contrary] : contrary_) {
    if (!ambiguous_.contains(group)) continue;
    // The place must be in this chunk.
    const Cell& latest =
        (chunk.contrary_.contains(group) ? chunk.contrary_ : chunk.ambiguous_).at(group);
    throw LineError(
        Code::kBadCell, latest.line, latest.column,
        fmt::format(
            "the decimal mark of {} is not that of the first rows, so {} could be either of "
            "two numbers; correct the cells, or name the mark with {} or {}",
            Quoted(contrary.text), Quoted(ambiguous_.at(group).text),
            Mention(Option::kDecimal, "point"), Mention(Option::kDecimal, "comma")));
  }
}

}  // namespace novikoff
