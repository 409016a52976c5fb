// The query has three layers: one cleans the cells, one adds up the scores, and one decides. It
// keeps to what SQLite, DuckDB and PostgreSQL have in common. No text of the user's goes into a
// comment, where it could not be quoted.
#include <fmt/format.h>

#include <cmath>
#include <set>
#include <span>

#include "export/literals.h"
#include "novikoff/error.h"
#include "novikoff/export.h"

namespace novikoff {
namespace {

using Texts = std::vector<std::string>;

// PostgreSQL's limit is 1,664 columns to a query. The choice of a class grows with their square.
constexpr size_t kMostSqlColumns = 1600;
constexpr size_t kMostSqlClasses = 256;
// An offset keeps a database from copying a layer's expressions into each place that uses them.
constexpr std::string_view kFence = "LIMIT 1000000000000000000 OFFSET 0";

std::string Enclosed(std::string_view text, char quote) {
  if (text.contains('\0'))
    throw DataError(fmt::format("{} has a NUL character, which SQL cannot hold", Quoted(text)));
  std::string enclosed(1, quote);
  for (const char c : text) enclosed.append(c == quote ? 2 : 1, c);
  return enclosed + quote;
}

std::string Identifier(std::string_view name) {
  if (name.empty()) throw OptionError("the name of a table or a column must not be empty");
  return Enclosed(name, '"');
}

std::string TableName(std::string_view name) {
  const size_t dot = name.find('.');
  if (dot == std::string_view::npos) return Identifier(name);
  return Identifier(name.substr(0, dot)) + "." + TableName(name.substr(dot + 1));
}

std::string SqlNumber(double number) { return std::isnan(number) ? "NULL" : DoubleLiteral(number); }

// Beyond ASCII the databases differ on lower case, so each is left to apply its own to both sides.
std::string Spelled(const std::string& word, bool keeps_case) {
  if (keeps_case || IsAscii(word)) return Enclosed(keeps_case ? word : LowerAscii(word), '\'');
  return fmt::format("LOWER({})", Enclosed(word, '\''));
}

// The databases limit how deep an expression is, and each term of a plain sum adds a level.
std::string SumOf(std::span<const std::string> terms) {
  if (terms.size() <= 50) return fmt::format("{}", fmt::join(terms, "\n    + "));
  return fmt::format("({})\n    + ({})", SumOf(terms.first(terms.size() / 2)),
                     SumOf(terms.subspan(terms.size() / 2)));
}

// A number or NULL; for categories, the number of the cell's line.
std::string CleanCell(const ExportedModel& model, const ExportedColumn& column) {
  // Without the table's name, SQLite would take a column that is not there for a string.
  const std::string cell = "t." + Identifier(column.name);
  std::string text = fmt::format("TRIM(CAST({} AS VARCHAR))", cell);
  if (!column.keeps_case) text = fmt::format("LOWER({})", text);
  if (column.kind == ColumnKind::kCategories) {
    if (column.spellings.empty()) return "CAST(NULL AS INTEGER)";
    std::string sql = fmt::format("CASE COALESCE({}, '')", text);
    for (const auto& [word, line] : column.spellings)
      sql += fmt::format("\n      WHEN {} THEN {}", Spelled(word, column.keeps_case), line);
    return sql + " END";
  }
  // SQLite would cast an empty text to 0.
  Texts words;
  for (const std::string& word : model.missing_words) words.push_back(Spelled(word, false));
  for (const char* nan : {"'nan'", "'-nan'"}) {
    if (!std::ranges::contains(words, nan)) words.emplace_back(nan);
  }
  std::string number = fmt::format("CAST({} AS DOUBLE PRECISION)", cell);
  for (const double code : model.missing_numbers)
    number = fmt::format("NULLIF({}, {})", number, DoubleLiteral(code));
  return fmt::format("CASE WHEN {} IN ({})\n      THEN NULL ELSE {} END", text,
                     fmt::join(words, ", "), number);
}

std::string SqlPoints(const ExportedColumn& column, const std::string& x, size_t plane,
                      size_t planes) {
  const size_t last = column.points.size() / planes - 1;
  const auto at = [&](size_t line) { return column.points[line * planes + plane]; };
  if (column.kind == ColumnKind::kLine)
    return fmt::format("COALESCE({} * {}, {})", x, SqlNumber(at(0)), SqlNumber(at(last)));
  std::string sql = column.kind == ColumnKind::kCategories
                        ? "CASE " + x
                        : fmt::format("CASE WHEN {} IS NULL THEN {}", x, SqlNumber(at(last)));
  for (size_t line = 0; line + 1 < last && column.kind == ColumnKind::kCategories; ++line)
    sql += fmt::format("\n      WHEN {} THEN {}", line, SqlNumber(at(line)));
  const std::vector<double>& knots = column.knots;
  for (size_t k = column.kind == ColumnKind::kSteps ? 1 : 0; k < knots.size(); ++k) {
    sql += fmt::format("\n      WHEN {} < {} THEN {}", x, SqlNumber(knots[k]),
                       SqlNumber(at(k == 0 ? 0 : k - 1)));
    if (k == 0 || column.kind == ColumnKind::kSteps) continue;
    sql += fmt::format(" + ({} - {}) / {} * {}", x, SqlNumber(knots[k - 1]),
                       SqlNumber(knots[k] - knots[k - 1]), SqlNumber(at(k) - at(k - 1)));
  }
  return fmt::format("{}\n      ELSE {} END", sql, SqlNumber(at(last - 1)));
}

// PostgreSQL fails where the result would be zero or infinite.
std::string SqlExp(const std::string& power) {
  return fmt::format("EXP(CASE WHEN {0} < -700 THEN -700 WHEN {0} > 700 THEN 700 ELSE {0} END)",
                     power);
}

std::string LogOdds(const ExportedModel& model, size_t plane) {
  if (model.offsets[plane] == 0 && model.log_odds_per_point == 1) return fmt::format("s{}", plane);
  return fmt::format("((s{} + {}) * {})", plane, SqlNumber(model.offsets[plane]),
                     SqlNumber(model.log_odds_per_point));
}

Texts TwoClassResults(const ExportedModel& model) {
  Texts results = {fmt::format("CASE WHEN s0 {} 0 THEN {} WHEN s0 IS NOT NULL THEN {} END AS label",
                               model.zero_is_positive ? ">=" : ">",
                               Enclosed(model.classes[1], '\''), Enclosed(model.classes[0], '\'')),
                   "s0 AS score"};
  if (!model.offsets.empty())
    results.push_back(fmt::format("1 / (1 + {}) AS probability", SqlExp("-" + LogOdds(model, 0))));
  return results;
}

// The first of the highest scores. SQLite has no GREATEST.
std::string BestPlane(size_t planes) {
  std::string sql = "CASE";
  for (size_t p = 0; p < planes; ++p) {
    Texts leads = {fmt::format("s{0} = s{0}", p)};
    for (size_t rival = p + 1; rival < planes; ++rival)
      leads.push_back(fmt::format("s{} >= s{}", p, rival));
    sql += fmt::format("\n    WHEN {} THEN {}", fmt::join(leads, " AND "), p);
  }
  return sql + " END AS best";
}

// The score and the probability are those of the predicted class.
Texts ManyClassResults(const ExportedModel& model) {
  const auto of_best = [&](const auto& value) {
    std::string sql = "CASE best";
    for (size_t p = 0; p < model.classes.size(); ++p)
      sql += fmt::format("\n    WHEN {} THEN {}", p, value(p));
    return sql + " END";
  };
  Texts results = {
      of_best([&](size_t p) { return Enclosed(model.classes[p], '\''); }) + " AS label",
      of_best([](size_t p) { return fmt::format("s{}", p); }) + " AS score"};
  if (!model.offsets.empty())
    results.push_back(of_best([&](size_t p) { return LogOdds(model, p); }) + " AS log_odds");
  return results;
}

std::string Select(const Texts& items, const Texts& kept, const std::string& from) {
  return fmt::format("SELECT\n  {}{}{}\nFROM {}", fmt::join(items, ",\n  "),
                     kept.empty() ? "" : ",\n  ", fmt::join(kept, ",\n  "), from);
}

}  // namespace

std::string ExportSql(const Model& source, const SqlOptions& options) {
  const ExportedModel model = Exported(source);
  std::set<std::string> names;
  for (const ExportedColumn& column : model.columns) {
    if (names.insert(LowerAscii(column.name)).second) continue;
    throw DataError(
        fmt::format("some databases cannot tell {} from a column that differs only by letter case; "
                    "rename it, and train again",
                    Quoted(column.name)));
  }
  const size_t planes = model.biases.size();
  if (model.columns.size() + options.keep.size() > kMostSqlColumns || planes > kMostSqlClasses) {
    throw DataError(
        Code::kOverLimit,
        fmt::format("the model is over the limit for SQL of {} columns or {} classes; C has none",
                    kMostSqlColumns, kMostSqlClasses));
  }
  Texts read;
  Texts kept;
  Texts named;
  Texts taken = {"label", "score", "probability"};
  for (std::string name : options.keep) {
    kept.push_back(fmt::format("k{}", kept.size()));
    read.push_back(fmt::format("t.{} AS {}", Identifier(name), kept.back()));
    while (std::ranges::contains(taken, LowerAscii(name))) name += "_kept";
    taken.push_back(LowerAscii(name));
    named.push_back(fmt::format("{} AS {}", kept.back(), Identifier(name)));
  }
  Texts items;
  for (const ExportedColumn& column : model.columns)
    items.push_back(fmt::format("{} AS x{}", CleanCell(model, column), items.size()));
  std::string sql = Select(items, read, TableName(options.table) + " AS t");
  const auto wrap = [&](const Texts& outer, const Texts& others, std::string_view name) {
    sql = Select(outer, others, fmt::format("(\n{}\n{}) AS {}", sql, kFence, name));
  };

  items.clear();
  for (size_t p = 0; p < planes; ++p) {
    Texts terms;
    for (const ExportedColumn& column : model.columns)
      terms.push_back(SqlPoints(column, fmt::format("x{}", terms.size()), p, planes));
    items.push_back(fmt::format("CAST({}\n    + {} AS DOUBLE PRECISION) AS s{}", SumOf(terms),
                                SqlNumber(model.biases[p]), p));
  }
  wrap(items, kept, "cells");
  if (planes == 1) {
    wrap(TwoClassResults(model), named, "scores");
    return sql + "\n";
  }
  wrap({"scores.*", BestPlane(planes)}, {}, "scores");
  items = ManyClassResults(model);
  items.emplace_back("ranked.*");
  wrap(items, {}, "ranked");
  items = {"label", "score"};
  Texts odds;
  for (size_t p = 0; p < model.offsets.size(); ++p)
    odds.push_back(SqlExp(LogOdds(model, p) + " - log_odds"));
  if (!odds.empty()) items.push_back(fmt::format("1 / ({}) AS probability", SumOf(odds)));
  wrap(items, named, "decided");
  return sql + "\n";
}

}  // namespace novikoff
