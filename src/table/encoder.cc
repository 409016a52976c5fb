#include "table/encoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "matrix/checks.h"
#include "table/scoring.h"
#include "table/table_data.h"
#include "table/text_terms.h"

namespace novikoff {
namespace {

// What the encoder learns of a column. It is the same from one batch as from many.
struct Tally {
  // Of the numbers times 2^-32, so that it cannot overflow.
  double sum = 0;
  double count = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  std::vector<uint64_t> categories;

  void Add(double cell) {
    if (!categories.empty()) {
      ++categories[static_cast<size_t>(cell)];
    } else if (!std::isnan(cell)) {
      sum += cell * 0x1p-32;
      count += 1;
      least = std::min(least, cell);
      most = std::max(most, cell);
    }
  }

  // The clamp keeps a constant column exactly constant once its gaps are filled.
  double Mean() const { return count == 0 ? 0 : std::clamp(sum / count * 0x1p32, least, most); }
};

std::vector<Tally> TallyColumns(const TableData& table, RowList chosen, Job& job) {
  std::vector<Tally> tallies;
  for (const Column& column : table.inferred.schema.columns) {
    if (GivesFeatures(column))
      tallies.push_back({.categories = std::vector<uint64_t>(column.categories.size())});
  }
  const std::vector<size_t>& slots = table.inferred.slots;
  table.ForEachBatch(std::nullopt, job, [&](const Batch& batch) {
    const size_t count = chosen.empty() ? batch.cells.rows : chosen.size();
    for (size_t i = 0; i < count; ++i) {
      if (i % 1024 == 0) job.Poll();
      const double* cells =
          &batch.cells.values[(chosen.empty() ? i : chosen[i]) * batch.cells.columns];
      for (size_t k = 0; k < tallies.size(); ++k) tallies[k].Add(cells[slots[k]]);
    }
    return true;
  });
  return tallies;
}

// Chooses the terms from the texts that the rows had, and returns the features of all texts. A term
// gets no mean, so the typical row has no words.
MatrixBuffer FitTerms(const Tally& tally, Column& column, Schema& schema, Job& job) {
  const std::vector<std::string> texts = std::exchange(column.categories, {});
  ChooseTerms(texts, tally.categories, schema.classes.size(), column, job);
  schema.means.resize(schema.means.size() + column.terms.size());
  return TermFinder(column).Find({texts.begin(), texts.end()}, job);
}

// Keeps the categories that the rows had, and gives the schema its means.
void ApplyTallies(const std::vector<Tally>& tallies, size_t rows, Schema& schema, CellMap& map,
                  Job& job) {
  auto tally = tallies.begin();
  for (Column& column : schema.columns) {
    if (!GivesFeatures(column)) continue;
    if (column.role == Role::kNumber) schema.means.push_back(tally->Mean());
    map.texts.push_back(column.role == Role::kText ? FitTerms(*tally, column, schema, job)
                                                   : MatrixBuffer());
    std::vector<int32_t>& codes = map.codes.emplace_back(column.categories.size(), -1);
    std::vector<std::string> seen;
    for (size_t k = 0; k < codes.size(); ++k) {
      if (tally->categories[k] == 0) continue;
      codes[k] = static_cast<int32_t>(seen.size());
      seen.push_back(std::move(column.categories[k]));
      schema.means.push_back(static_cast<double>(tally->categories[k]) / static_cast<double>(rows));
    }
    column.categories = std::move(seen);
    ++tally;
  }
}

// Calls put(feature, value) for a row's features, in order. It may leave out those that are zero.
template <class Put>
void EncodeRow(std::span<const FeatureBlock> blocks, const double* means, const double* cells,
               const CellMap& map, const StandIn* stand_ins, const Put& put) {
  for (size_t k = 0; k < blocks.size(); ++k) {
    const double cell = cells[map.slots[k]];
    const size_t first = blocks[k].first;
    switch (blocks[k].encoding) {
      case Encoding::kNumber:
        put(first, std::isnan(cell) && !map.keeps_gaps ? means[first] : cell);
        break;
      case Encoding::kOneHot:
        if (const int32_t code = map.codes[k][static_cast<size_t>(cell)]; code >= 0) {
          put(first + static_cast<size_t>(code), 1.0);
        } else {
          for (const auto& [feature, share] : stand_ins[k]) put(feature, share);
        }
        break;
      case Encoding::kTerms:
        ForEachValue(map.texts[k].view(), static_cast<size_t>(cell),
                     [&](size_t j, double value) { put(first + j, value); });
        break;
      case Encoding::kCell:
        if (map.codes[k].empty()) {
          put(first, cell);
        } else {
          const int32_t place = map.codes[k][static_cast<size_t>(cell)];
          put(first, place < 0 ? NAN : static_cast<double>(place));
        }
        break;
    }
  }
}

// Appends rows to `out`. encode(row, put) is EncodeRow for one of them.
template <class Encode>
void AppendEncoded(size_t rows, double row_work, const Encode& encode, Job& job,
                   MatrixBuffer& out) {
  const auto for_each_row = [&](const auto& work) {
    job.ForRanges(rows, row_work, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) work(row);
    });
  };
  if (!out.sparse) {
    double* added = out.AddRows(rows);
    return for_each_row([&](size_t row) {
      double* dense = added + row * out.columns;
      std::fill_n(dense, out.columns, 0.0);
      encode(row, [&](size_t feature, double value) { dense[feature] = value; });
    });
  }
  // Counting first tells each thread where its rows go.
  out.offsets.resize(out.rows + rows + 1);
  int64_t* offsets = &out.offsets[out.rows];
  for_each_row([&](size_t row) {
    int64_t count = 0;
    encode(row, [&](size_t, double value) { count += static_cast<int64_t>(value != 0); });
    offsets[row + 1] = count;
  });
  std::partial_sum(offsets, offsets + rows + 1, offsets);
  out.rows += rows;
  out.values.resize(static_cast<size_t>(offsets[rows]));
  out.indices.resize(out.values.size());
  for_each_row([&](size_t row) {
    double* values = out.values.data() + offsets[row];
    int32_t* indices = out.indices.data() + offsets[row];
    encode(row, [&](size_t feature, double value) {
      if (value == 0) return;
      *indices++ = static_cast<int32_t>(feature);
      *values++ = value;
    });
  });
}

}  // namespace

StandIn StandInFor(const FeatureBlock& block, std::span<const double> means) {
  constexpr double kSamples = 256;
  const bool is_sampled = static_cast<double>(block.count) > kSamples;
  StandIn stand_in;
  double passed = 0;
  const auto samples = [&] { return std::round(passed * kSamples) / kSamples; };
  for (size_t j = block.first; j < block.first + block.count && !means.empty(); ++j) {
    const double before = samples();
    passed += means[j];
    const double share = is_sampled ? samples() - before : means[j];
    if (share != 0) stand_in.emplace_back(j, share);
  }
  return stand_in;
}

OwnedMatrix EncodeCells(const Schema& schema, MatrixBuffer& cells, const CellMap& map, Job& job,
                        bool consume) {
  if (map.is_plain) return {cells.view()};
  const FeatureMap features(schema);
  const std::span<const FeatureBlock> blocks = features.blocks();
  std::vector<StandIn> stand_ins(blocks.size());
  for (size_t k = 0; k < blocks.size(); ++k) {
    if (blocks[k].encoding == Encoding::kOneHot && std::ranges::contains(map.codes[k], -1))
      stand_ins[k] = StandInFor(blocks[k], schema.means);
  }
  // A sparse value takes half as much again as a dense one.
  const bool sparse = 2 * features.feature_count() > 3 * blocks.size();
  MatrixBuffer out(features.feature_count(), sparse);
  out.values.reserve(cells.rows * (sparse ? blocks.size() : out.columns));
  out.indices.reserve(sparse ? cells.rows * blocks.size() : 0);
  const size_t width = cells.columns;
  const size_t step = (size_t{1} << 20U) / width + 1;
  for (size_t first = 0; first < cells.rows; first += step) {
    job.Poll();
    const size_t last = std::min(cells.rows, first + step);
    const auto encode = [&](size_t row, const auto& put) {
      EncodeRow(blocks, schema.means.data(), &cells.values[(first + row) * width], map,
                stand_ins.data(), put);
    };
    AppendEncoded(last - first, 8.0 * static_cast<double>(width), encode, job, out);
    if (consume) cells.values.release((first - std::min(first, step)) * width, last * width);
  }
  return std::move(out).Share();
}

Encoder::Encoder(Schema schema, size_t feature_count)
    : schema_(std::move(schema)), feature_count_(feature_count) {}

Encoder Encoder::Fit(const Table& table, RowList rows, const Context& context) {
  return FitTo(table.schema(), table, rows, context);
}

Encoder Encoder::FitCells(const Table& table, RowList rows, const Context& context) {
  Schema schema = table.schema();
  schema.keeps_cells = true;
  return FitTo(std::move(schema), table, rows, context);
}

Encoder Encoder::FitTo(Schema schema, const Table& table, RowList rows, const Context& context) {
  const TableData& data = *table.data();
  if (!rows.empty() && (data.on_disk || std::ranges::max(rows) >= data.rows))
    throw DataError("the chosen rows must be those of a table in memory");
  CellMap map = {.slots = data.inferred.slots, .is_plain = data.is_plain};
  const bool has_text = HasText(schema);
  if (schema.keeps_cells && rows.empty() && !has_text) {
    map.is_plain = !data.has_unused_slots;
    map.codes.resize(map.slots.size());
  } else if (!data.is_plain) {
    Job job(context);
    ApplyTallies(TallyColumns(data, rows, job), rows.empty() ? data.rows : rows.size(), schema, map,
                 job);
    if (schema.keeps_cells) schema.means.clear();
  }
  const size_t count =
      schema.indices.empty() ? FeatureMap(schema).feature_count() : schema.indices.size();
  if (count == 0 && has_text)
    throw DataError(data.name +
                    " has no word that is in two rows, so there is nothing to learn from");
  Encoder encoder(std::move(schema), count);
  encoder.table_ = table.data();
  encoder.cell_map_ = std::make_shared<const CellMap>(std::move(map));
  return encoder;
}

const CellMap& Encoder::MapOf(const Table& table) const {
  if (table_.lock() != table.data())
    throw DataError("the encoder was fitted on another table; give it these rows' source instead");
  return *cell_map_;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the last copy gives up its cells.
EncodedRows Encoder::Encode(Table table, const Context& context) const {
  const CellMap& map = MapOf(table);
  const std::shared_ptr<Batch> batch = table.data()->in_memory;
  if (!batch) throw DataError("the rows are on disk, so they cannot be encoded all at once");
  EncodedRows rows = {{batch->cells.view(), batch->labels, schema_.classes.size(), batch->weights},
                      batch};
  if (map.is_plain) return rows;
  Job job(context);
  const bool is_last = table.data().use_count() == 1;
  const OwnedMatrix features = EncodeCells(schema_, batch->cells, map, job, is_last);
  if (is_last) batch->cells = {};
  rows.data.features = features.view;
  rows.storage = std::make_shared<std::pair<OwnedMatrix, std::shared_ptr<Batch>>>(features, batch);
  return rows;
}

EncodedRows Encoder::Encode(const TableSource& source, bool with_labels,
                            const Context& context) const {
  Job job(context);
  return ScoringReader(source, schema_, feature_count_, {.with_labels = with_labels}, job)
      .ReadAll();
}

void Encoder::GiveTo(Model& model) const {
  std::vector<double> measured = std::move(model.schema.means);
  model.schema = schema_;
  if (schema_.means.empty()) model.schema.means = std::move(measured);
}

void ForEachEncodedBatch(const Encoder& encoder, const Table& table, std::optional<uint64_t> seed,
                         Job& job, const std::function<bool(const Dataset&)>& visit) {
  const Schema& schema = encoder.schema();
  const CellMap& map = encoder.MapOf(table);
  table.data()->ForEachBatch(seed, job, [&](Batch& batch) {
    const OwnedMatrix encoded = EncodeCells(schema, batch.cells, map, job);
    return visit({encoded.view, batch.labels, schema.classes.size(), batch.weights});
  });
}

}  // namespace novikoff
