#include "table/chunk_encoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "table/category_finder.h"
#include "table/cells/numbers.h"
#include "table/encoder.h"
#include "table/inference/index_set.h"

namespace novikoff {
namespace {

// A bare 5 where training had 5% could be either of two numbers.
void CheckUnit(const Column& column, const CellReader& chunk, size_t slot, size_t position) {
  const UnitTally& units = chunk.units[slot];
  const MatrixBuffer& cells = chunk.batch.cells;
  bool differs = units.count > 0 && CharacterText(units.unit) != column.unit;
  const bool has_bare_numbers =
      column.unit == "%" && units.count + chunk.words[slot].total() < cells.rows;
  for (size_t at = slot; has_bare_numbers && at < cells.values.size(); at += cells.columns)
    differs = differs || std::abs(cells.values[at]) > 1;
  if (!differs) return;
  throw LineError(
      Code::kBadCell, units.count > 0 ? units.line : chunk.last_line, position,
      fmt::format("in training this column's numbers had the unit {}; write them in the same way",
                  Quoted(column.unit)));
}

class ColumnEncoder : public ChunkEncoder {
 public:
  ColumnEncoder(const Schema& schema, std::span<const TermFinder> term_finders,
                const ReadPlan& plan, const std::vector<size_t>& positions, bool keeps_gaps)
      : schema_(schema),
        plan_(plan),
        positions_(positions),
        keeps_gaps_(keeps_gaps),
        features_(schema),
        term_finders_(term_finders) {
    for (const FeatureBlock& block : features_.blocks())
      finders_.emplace_back(*block.column, plan.missing, plan.layout.lost_words);
  }

  OwnedMatrix Encode(CellReader& chunk, Surprises& surprises, Job& job) const override {
    CellMap map = {.codes = std::vector<std::vector<int32_t>>(positions_.size()),
                   .texts = std::vector<MatrixBuffer>(positions_.size()),
                   .is_plain = true,
                   .keeps_gaps = keeps_gaps_};
    for (size_t k = 0; k < positions_.size(); ++k) {
      const Column& column = *features_.blocks()[k].column;
      const size_t slot = map.slots.emplace_back(plan_.slots[positions_[k]]);
      // A scorecard's cells are encoded where they lie.
      const bool keeps_cell = features_.blocks()[k].encoding == Encoding::kCell;
      map.is_plain = map.is_plain && slot == k && (keeps_cell || chunk.words[slot].size() == 0);
      if (!column.unit.empty()) CheckUnit(column, chunk, slot, positions_[k]);
      if (chunk.words[slot].size() == 0) continue;
      // What each word's cells become.
      std::vector<double> values;
      std::vector<std::string_view> texts;
      for (const WordList::Word& word : chunk.words[slot].words()) {
        if (column.role == Role::kNumber) {
          values.push_back(NumberOf(word, k, surprises));
          continue;
        }
        if (keeps_cell) {
          const int32_t code = CodeOf(word, k, surprises);
          values.push_back(code < 0 ? NAN : static_cast<double>(code));
          continue;
        }
        values.push_back(static_cast<double>(values.size()));
        if (column.role == Role::kText) {
          texts.push_back(plan_.missing.Has(word.text) ? std::string_view() : word.text);
        } else {
          map.codes[k].push_back(CodeOf(word, k, surprises));
        }
      }
      if (!texts.empty()) map.texts[k] = term_finders_[k].Find(texts, job);
      Buffer<double>& cells = chunk.batch.cells.values;
      for (size_t at = slot; at < cells.size(); at += plan_.slot_count) {
        if (std::isnan(cells[at])) cells[at] = values[WordOf(cells[at])];
      }
    }
    return EncodeCells(schema_, chunk.batch.cells, map, job);
  }

 private:
  double NumberOf(const WordList::Word& word, size_t block, Surprises& surprises) const {
    if (const std::string key = Fold(word.text); key == "true" || key == "false")
      return key == "true" ? 1 : 0;
    const bool is_missing = plan_.missing.Has(word.text);
    if (word.count == 0) return 0;
    if (!is_missing && IsCodeNumber(word.text)) return ParsePlainNumber(word.text).value_or(0);
    if (is_missing && (schema_.keeps_cells || !schema_.means.empty())) {
      surprises.missing += word.count;
      return NAN;
    }
    throw LineError(
        Code::kBadCell, word.line, positions_[block],
        is_missing
            ? "the number is missing, and the model has no mean to put in its place; fill it in"
            : fmt::format("{} is not a number, but the model needs one here; correct the cell",
                          Quoted(word.text)));
  }

  int32_t CodeOf(const WordList::Word& word, size_t block, Surprises& surprises) const {
    const size_t position = positions_[block];
    const CategoryFinder& finder = finders_[block];
    if (word.count == 0) return -1;
    if (plan_.layout.types[position] == DeclaredType::kNumber && finder.IsShared(word.text)) {
      throw LineError(
          Code::kBadCell, word.line, position,
          fmt::format("the number {} could be any of several codes that the model tells apart by "
                      "their spelling; read the column as text",
                      word.text));
    }
    const int32_t code = finder.Find(word.text, plan_.layout.decimals[position]);
    if (word.text.empty() && !finder.gap_note().empty()) {
      surprises.lost_words.emplace(position, finder.gap_note());
    } else if (plan_.missing.Has(word.text)) {
      surprises.missing += word.count;
    }
    if (code >= 0) return code;
    surprises.unseen += word.count;
    if (surprises.unseen_example.empty())
      surprises.unseen_example =
          fmt::format("{} in {}", Quoted(word.text), plan_.layout.ColumnName(position));
    return code;
  }

  const Schema& schema_;
  const ReadPlan& plan_;
  const std::vector<size_t>& positions_;
  bool keeps_gaps_;
  FeatureMap features_;
  std::span<const TermFinder> term_finders_;
  std::vector<CategoryFinder> finders_;
};

class IndexEncoder : public ChunkEncoder {
 public:
  explicit IndexEncoder(const Schema& schema)
      : indices_(schema.indices), count_(schema.indices.size()) {}

  OwnedMatrix Encode(CellReader& chunk, Surprises& surprises, Job& /*job*/) const override {
    MatrixBuffer& cells = chunk.batch.cells;
    size_t kept = 0;
    for (size_t row = 0, k = 0; row < cells.rows;
         cells.offsets[++row] = static_cast<int64_t>(kept)) {
      for (; k < static_cast<size_t>(cells.offsets[row + 1]); ++k) {
        cells.indices[kept] = indices_.Find(cells.indices[k]);
        cells.values[kept] = cells.values[k];
        kept += static_cast<size_t>(cells.indices[kept] >= 0);
      }
    }
    surprises.unseen = cells.values.size() - kept;
    cells.columns = count_;
    return {cells.view()};
  }

 private:
  IndexSet indices_;
  size_t count_;
};

}  // namespace

void Surprises::Add(Surprises other) {
  missing += other.missing;
  unseen += other.unseen;
  if (unseen_example.empty()) unseen_example = std::move(other.unseen_example);
  lost_words.merge(other.lost_words);
}

void Surprises::Tell(const SourceReader& source, Job& job) const {
  const std::string& name = source.name();
  for (const auto& [column, note] : lost_words) {
    job.Note(Code::kMissingValues,
             fmt::format("the gaps in {} of {} {}", source.layout().ColumnName(column), name, note),
             source.PlaceOf(0, column));
  }
  if (missing > 0) {
    job.Note(Code::kMissingValues,
             fmt::format("{} missing value(s) in {} were treated as in training", missing, name),
             {name});
  }
  if (unseen == 0) return;
  job.Note(
      Code::kUnseen,
      source.layout().is_indexed
          ? fmt::format(
                "{} value(s) in {} have an index unseen in training; they add nothing to the score",
                unseen, name)
          : fmt::format("{} cell(s) in {} hold a category unseen in training, such as {}; it "
                        "scores as its column's average",
                        unseen, name, unseen_example),
      {name});
}

std::unique_ptr<ChunkEncoder> MakeChunkEncoder(const Schema& schema,
                                               std::span<const TermFinder> term_finders,
                                               const ReadPlan& plan,
                                               const std::vector<size_t>& positions,
                                               bool keeps_gaps) {
  if (plan.layout.is_indexed) return std::make_unique<IndexEncoder>(schema);
  return std::make_unique<ColumnEncoder>(schema, term_finders, plan, positions, keeps_gaps);
}

}  // namespace novikoff
