// The header is a few tables, and fixed code that walks them. No text of the user's goes into a
// comment, where it could not be quoted.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "export/literals.h"
#include "novikoff/error.h"
#include "novikoff/export.h"

namespace novikoff {
namespace {

// In these, $ stands for the prefix, and @ for the prefix in capitals.
constexpr std::string_view kOpening =
    R"(/* A model that novikoff exported, in C99. It needs no library, and allocates nothing.

     $_cell row[@_COLUMNS];
     double scores[@_SCORES];
     ... set each cell, by its @_COLUMN_ constant ...
     int label = $_predict(row, scores);     $_classes[label] is its name
     $_probabilities(scores, scores);        if @_HAS_PROBABILITIES is 1

   Two classes share one score and one probability, those of the second. Of more, each has its own.
   Do not compile this with -ffast-math, which hides NaN. */
#ifndef @_MODEL_H
#define @_MODEL_H

/* A column of numbers reads `number`, which is in the units of training, or NaN if it is missing.
   A column of categories reads `text`, which is in UTF-8, or a null pointer if it is missing. */
typedef struct {
  double number;
  const char *text;
} $_cell;

enum $_kind { @_LINE, @_CURVE, @_STEPS, @_CATEGORIES };

/* `first` and `count` are of its knots or spellings. Its lines of points follow each other from
   `line` on, and the last of them is that of a missing cell. */
typedef struct {
  const char *name;
  enum $_kind kind;
  int keeps_case, must_be_there;
  long first, count, line, last_line;
} $_column;

typedef struct {
  const char *text;
  long line;
} $_spelling;
)";

constexpr std::string_view kScoring = R"(
/* A binary search, which ignores blanks at both ends. Returns -1 for an unseen category. */
static inline long $_find(const $_column *column, const char *text) {
  long low = column->first, high = low + column->count, size = 0, k;
  while (*text == ' ') ++text;
  for (k = 0; text[k]; ++k) size = text[k] == ' ' ? size : k + 1;
  while (low < high) {
    const long middle = low + (high - low) / 2;
    int own, order;
    k = 0;
    do {
      own = k < size ? (unsigned char)text[k] : 0;
      if (own >= 'A' && own <= 'Z' && !column->keeps_case) own += 'a' - 'A';
      order = own - (unsigned char)$_spellings[middle].text[k++];
    } while (order == 0 && own != 0);
    if (order == 0) return $_spellings[middle].line;
    if (order < 0) high = middle; else low = middle + 1;
  }
  return -1;
}

/* Writes the scores, and returns the class. It returns -1 if a number is infinite, or is missing
   and the model has nothing to put in its place. */
static inline int $_predict(const $_cell row[@_COLUMNS], double scores[@_SCORES]) {
  long j, k;
  int p, best = 0;
  for (p = 0; p < @_SCORES; ++p) scores[p] = 0;
  for (j = 0; j < @_COLUMNS; ++j) {
    const $_column *column = &$_columns[j];
    long line = column->last_line;
    double factor = 1, fraction = 0;
    if (column->kind == @_CATEGORIES) {
      if (row[j].text) line = (k = $_find(column, row[j].text)) < 0 ? line - 1 : column->line + k;
    } else {
      const double x = row[j].number, *knots = $_knots + column->first;
      int is_missing = x != x;
      for (k = 0; k < @_MISSING_NUMBERS; ++k) is_missing |= x == $_knots[k];
      if (is_missing ? column->must_be_there : x - x != 0) return -1;
      if (!is_missing) {
        long left = column->count;
        for (k = 0; left > 1; left -= left / 2) k += knots[k + left / 2] <= x ? left / 2 : 0;
        line = column->line + k;
        if (column->kind == @_LINE) factor = x;
        if (column->kind == @_CURVE && k + 1 < column->count && x > knots[k])
          fraction = (x - knots[k]) / (knots[k + 1] - knots[k]);
      }
    }
    for (p = 0; p < @_SCORES; ++p) {
      const double *points = $_points + line * @_SCORES + p;
      scores[p] += fraction > 0 ? *points + fraction * (points[@_SCORES] - *points) : *points * factor;
    }
  }
  for (p = 0; p < @_SCORES; ++p) {
    scores[p] += $_biases[p];
    if (scores[p] > scores[best]) best = p;
  }
  return @_SCORES > 1 ? best : scores[0] > 0 || (scores[0] == 0 && @_ZERO_IS_POSITIVE);
}
)";

constexpr std::string_view kProbabilities = R"(
/* Taylor's series of a 4096th of the power, squared twelve times. */
static inline double $_exp(double power) {
  const double x = (power < -700 ? -700 : power > 700 ? 700 : power) / 4096;
  double less_one = 0;
  int k;
  for (k = 12; k > 0; --k) less_one = x / k * (1 + less_one);
  for (k = 0; k < 12 && less_one > -0.5; ++k) less_one *= 2 + less_one;
  for (less_one += 1; k < 12; ++k) less_one *= less_one;
  return less_one;
}

/* The two lists may be the same one. */
static inline void $_probabilities(const double scores[@_SCORES], double probabilities[@_SCORES]) {
  double top = 0, sum = 0;
  int p;
  for (p = 0; p < @_SCORES; ++p) {
    probabilities[p] = (scores[p] + $_offsets[p]) * @_LOG_ODDS_PER_POINT;
    if (p == 0 || probabilities[p] > top) top = probabilities[p];
  }
  if (@_SCORES == 1) sum = $_exp(-top);
  for (p = 0; p < @_SCORES; ++p) sum += probabilities[p] = $_exp(probabilities[p] - top);
  for (p = 0; p < @_SCORES; ++p) probabilities[p] /= sum;
}
)";

bool IsAlphanumeric(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// "Annual income ($)" becomes ANNUAL_INCOME.
std::string ConstantName(std::string_view text) {
  std::string name;
  for (const char c : text) {
    if (IsAlphanumeric(c)) name += c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
    if (!IsAlphanumeric(c) && !name.empty() && name.back() != '_') name += '_';
  }
  return name.ends_with('_') ? name.substr(0, name.size() - 1) : name;
}

// A question mark is escaped because two of them begin a trigraph, and $ and @ because Prefixed
// would replace them.
std::string StringLiteral(std::string_view text) {
  if (text.contains('\0'))
    throw DataError(
        fmt::format("{} has a NUL character, which a C string cannot hold", Quoted(text)));
  std::string literal = "\"";
  for (const char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && !std::string_view("\"\\?$@").contains(c);
    literal += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<uint8_t>(c));
  }
  return literal + '"';
}

std::string Prefixed(std::string_view code, const std::string& prefix) {
  const std::string capitals = ConstantName(prefix);
  std::string text;
  for (const char c : code) c == '$' ? text += prefix : (c == '@' ? text += capitals : text += c);
  return text;
}

// C has no empty array, so such a one gets an item that is never read.
std::string ArrayOf(std::string_view declared, const std::vector<std::string>& items,
                    size_t per_line = 1, std::string_view spare = "0") {
  std::string text =
      fmt::format("\nstatic const {}[] = {{{}", declared, items.empty() ? spare : "");
  for (size_t k = 0; k < items.size(); ++k)
    text += (k % per_line == 0 ? "\n  " : " ") + items[k] + ",";
  return text + "\n};\n";
}

std::string ArrayOfNumbers(std::string_view name, const std::vector<double>& numbers) {
  std::vector<std::string> items;
  items.reserve(numbers.size());
  for (const double number : numbers)
    items.push_back(std::isnan(number) ? "0" : DoubleLiteral(number));
  return ArrayOf(fmt::format("double {}", name), items, 4);
}

std::string ColumnConstants(const ExportedModel& model) {
  std::string text = "\nenum {\n";
  std::set<std::string> taken = {""};
  for (size_t j = 0; j < model.columns.size(); ++j) {
    std::string name = ConstantName(model.columns[j].name);
    while (!taken.insert(name).second) name += fmt::format("{}{}", name.empty() ? "" : "_", j + 1);
    const bool is_text = model.columns[j].kind == ColumnKind::kCategories;
    text += fmt::format("  @_COLUMN_{}, /* {} */\n", name, is_text ? "text" : "number");
  }
  return text + "  @_COLUMNS\n};\n";
}

std::string ColumnTables(const ExportedModel& model) {
  constexpr std::string_view kKinds[] = {"LINE", "CURVE", "STEPS", "CATEGORIES"};
  const size_t planes = model.biases.size();
  std::vector<std::string> columns;
  std::vector<std::string> spellings;
  // The knots come after the numbers that mean "missing".
  std::vector<double> knots = model.missing_numbers;
  std::vector<double> points;
  for (const ExportedColumn& column : model.columns) {
    std::map<std::string, size_t> sorted;
    for (const auto& [word, line] : column.spellings)
      sorted.emplace(column.keeps_case ? word : LowerAscii(word), line);
    const size_t line = points.size() / planes;
    columns.push_back(fmt::format(
        "{{{}, @_{}, {:d}, {:d}, {}, {}, {}, {}}}", StringLiteral(column.name),
        kKinds[static_cast<size_t>(column.kind)], column.keeps_case,
        std::isnan(column.points.back()), sorted.empty() ? knots.size() : spellings.size(),
        sorted.size() + column.knots.size(), line, line + column.points.size() / planes - 1));
    for (const auto& [word, own] : sorted)
      spellings.push_back(fmt::format("{{{}, {}}}", StringLiteral(word), own));
    knots.append_range(column.knots);
    points.append_range(column.points);
  }
  return ArrayOf("$_column $_columns", columns) +
         ArrayOf("$_spelling $_spellings", spellings, 1, "{\"\", 0}") +
         ArrayOfNumbers("$_knots", knots) + ArrayOfNumbers("$_points", points);
}

}  // namespace

std::string ExportC(const Model& source, const std::string& prefix) {
  if (prefix.empty() || prefix[0] < 'A' || !IsAlphanumeric(prefix[0]) ||
      !std::ranges::all_of(prefix, [](char c) { return IsAlphanumeric(c) || c == '_'; })) {
    throw OptionError(fmt::format("the prefix {} must be a letter, and then letters, digits or _",
                                  Quoted(prefix)));
  }
  const ExportedModel model = Exported(source);
  const bool has_probabilities = !model.offsets.empty();
  std::vector<std::string> classes;
  classes.reserve(model.classes.size());
  for (const std::string& name : model.classes) classes.push_back(StringLiteral(name));
  std::string code = fmt::format(
      "{}{}\n#define @_CLASSES {}\n#define @_SCORES {}\n#define @_HAS_PROBABILITIES {:d}\n"
      "#define @_ZERO_IS_POSITIVE {:d}\n#define @_MISSING_NUMBERS {}\n{}{}{}{}",
      kOpening, ColumnConstants(model), classes.size(), model.biases.size(), has_probabilities,
      model.zero_is_positive, model.missing_numbers.size(),
      ArrayOf("char *const $_classes", classes), ColumnTables(model),
      ArrayOfNumbers("$_biases", model.biases), kScoring);
  if (has_probabilities) {
    code += fmt::format("\n#define @_LOG_ODDS_PER_POINT {}\n{}{}",
                        DoubleLiteral(model.log_odds_per_point),
                        ArrayOfNumbers("$_offsets", model.offsets), kProbabilities);
  }
  return Prefixed(code + "\n#endif\n", prefix);
}

}  // namespace novikoff
