#include "table/scoring.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "matrix/checks.h"
#include "matrix/row_scaler.h"
#include "table/chunk_encoder.h"
#include "table/column_names.h"
#include "table/feature_map.h"
#include "table/inference/classes.h"

namespace novikoff {
namespace {

bool HasLabelColumn(const Schema& schema) {
  return std::ranges::contains(schema.columns, Role::kLabel, &Column::role);
}

// A model that was given its labels apart reads a table of its columns, with the label last.
Schema AsTableSchema(Schema schema, size_t feature_count) {
  if (schema.source == Source::kLibsvm) return schema;
  if (schema.columns.empty()) {
    for (std::string& name : FeatureNames(schema, feature_count))
      schema.columns.push_back({std::move(name)});
  }
  if (!HasLabelColumn(schema)) schema.columns.push_back({"label", Role::kLabel});
  return schema;
}

// The most scores that one call of a ScoringWork is asked for.
constexpr size_t kMostScores = size_t{1} << 21U;

ScoringChunk SliceOf(const ScoringChunk& chunk, size_t begin, size_t end) {
  const auto part = [&](auto all) { return all.empty() ? all : all.subspan(begin, end - begin); };
  ScoringChunk slice = {SliceRows(chunk.features, begin, end), part(chunk.labels), part(chunk.ids)};
  for (const auto& texts : chunk.kept) slice.kept.push_back(part(texts));
  slice.weights = part(chunk.weights);
  return slice;
}

// Results wait for their turn, and those of very many classes would fill the memory. Then the work
// itself waits, and is done a few rows at a time.
std::function<void()> StartWork(const ScoringWork& work, const ScoringChunk& chunk,
                                size_t most_rows) {
  const size_t rows = chunk.features.rows;
  if (rows <= most_rows) return work(chunk);
  return [&work, chunk, rows, most_rows] {
    for (size_t first = 0; first < rows; first += most_rows)
      work(SliceOf(chunk, first, std::min(rows, first + most_rows)))();
  };
}

}  // namespace

ScoringSchema::ScoringSchema(Schema own, size_t feature_count)
    : knows_its_label(HasLabelColumn(own)), schema(AsTableSchema(std::move(own), feature_count)) {
  for (const Column& column : schema.columns) {
    if (GivesFeatures(column)) term_finders.emplace_back(column);
  }
}

ScoringReader::ScoringReader(const TableSource& source, std::shared_ptr<const ScoringSchema> shared,
                             const ScoringOptions& options, Job& job)
    : job_(job),
      shared_(std::move(shared)),
      schema_(shared_->schema),
      source_(source.opener()(&schema_, job)),
      plan_{.layout = source_->layout(),
            .has_labels = options.with_labels,
            .missing = MissingWords(schema_.missing)},
      keeps_gaps_(options.keeps_gaps) {
  if (plan_.layout.is_indexed != (schema_.source == Source::kLibsvm)) {
    throw DataError(
        Code::kColumnMismatch,
        name() + (plan_.layout.is_indexed
                      ? " is a LIBSVM file, but the model was not trained on one; give it a table"
                      : " is not a LIBSVM file, but the model was trained on one"),
        {name()});
  }
  if (plan_.layout.is_indexed && !options.keep.empty())
    throw OptionError(Mention(Option::kKeep) + " needs a table, not a LIBSVM file");
  if (!plan_.layout.is_indexed) PlanColumns(options);
}

void ScoringReader::PlanColumns(const ScoringOptions& options) {
  const Layout& layout = plan_.layout;
  const Positions positions = MatchColumns(schema_, *source_, job_);
  std::vector<Use>& uses = plan_.uses;
  uses.assign(layout.width(), Use::kSkip);
  std::optional<size_t> id;
  std::string label_name;
  for (size_t k = 0; k < positions.size(); ++k) {
    const Column& column = schema_.columns[k];
    if (column.role == Role::kLabel) {
      label_ = positions[k];
      label_name = column.name;
    } else if (GivesFeatures(column)) {
      uses[positions_.emplace_back(positions[k].value_or(0))] =
          column.role == Role::kNumber ? Use::kNumbers : Use::kWords;
    } else if (!options.weight.empty() && column.name == options.weight && positions[k]) {
      uses[*positions[k]] = Use::kWeight;
    } else if (column.role == Role::kId && positions[k] && !id) {
      id = positions[k];
      id_name_ = column.name;
    }
  }
  for (size_t j = 0; j < layout.width() && layout.has_header && !id; ++j) {
    if (uses[j] != Use::kSkip || j == label_ || !NamesAnId(layout.names[j], j)) continue;
    id = j;
    id_name_ = layout.names[j];
  }
  if (options.with_labels) {
    if (!options.label.empty()) label_ = FindColumn(layout, options.label, Option::kLabel);
    if (!label_ && !shared_->knows_its_label && id != layout.width() - 1)
      label_ = layout.width() - 1;
    if (!label_ || uses[*label_] != Use::kSkip || label_ == id) {
      throw DataError(Code::kColumnMismatch,
                      fmt::format("{} has no label column ({} in training); name it with {}, or "
                                  "use `{}` for rows without labels",
                                  name(), Quoted(label_name), Mention(Option::kLabel),
                                  Mention(Option::kCommand, "predict")),
                      {name()});
    }
    uses[*label_] = Use::kLabel;
  }
  if (options.with_ids) id_ = id;
  if (id_) uses[*id_] = Use::kEcho;
  PlanKept(options.keep);
  plan_.AssignSlots();
}

void ScoringReader::PlanKept(const std::vector<std::string>& names) {
  for (const size_t column : FindColumns(plan_.layout, names, Option::kKeep)) {
    if (column == id_ || std::ranges::contains(kept_, column)) continue;
    kept_.push_back(column);
    kept_names_.push_back(plan_.layout.names[column]);
    Use& use = plan_.uses[column];
    use = use == Use::kNumbers ? Use::kEchoedNumbers
                               : (use == Use::kWords ? Use::kEchoedWords : Use::kEcho);
  }
}

ScoringChunk ScoringReader::ChunkOf(const Matrix& features, const CellReader& chunk) const {
  ScoringChunk whole = {
      .features = features, .labels = chunk.batch.labels, .weights = chunk.batch.weights};
  if (features.rows == 0) return whole;
  if (id_) whole.ids = chunk.echoes[*id_];
  for (const size_t column : kept_) whole.kept.emplace_back(chunk.echoes[column]);
  return whole;
}

uint64_t ScoringReader::Read(const ScoringWork& work, const std::function<void(size_t)>& skip) {
  const std::unique_ptr<ChunkEncoder> encoder =
      MakeChunkEncoder(schema_, shared_->term_finders, plan_, positions_, keeps_gaps_);
  const ClassFinder classes(schema_);
  uint64_t rows = 0;
  const size_t most_rows = kMostScores / std::max<size_t>(schema_.classes.size(), 1);
  size_t waiting = 0;
  uint64_t leading = 0;
  uint64_t skipped = 0;
  Surprises surprises;
  const LeftOutRows left_out =
      ReadChunks(*source_, plan_, job_, [&](CellReader& chunk) -> std::function<void(size_t)> {
        const size_t count = chunk.batch.cells.rows;
        Surprises own;
        const OwnedMatrix features = count > 0 ? encoder->Encode(chunk, own, job_) : OwnedMatrix();
        Renumber(chunk.batch.labels, classes.Find(chunk.labels, label_));
        const ScoringChunk whole = ChunkOf(features.view, chunk);
        // The stretches of rows around the empty ones. One that has no rows has nothing to finish.
        std::vector<size_t> ends = skip ? chunk.empty_rows : std::vector<size_t>();
        ends.push_back(count);
        std::vector<std::function<void()>> stretches;
        size_t begin = 0;
        for (const size_t end : ends) {
          stretches.push_back(
              end == begin ? nullptr : StartWork(work, SliceOf(whole, begin, end), most_rows));
          begin = end;
        }
        return [&, count, features, own, stretches = std::move(stretches)](size_t) {
          bool has_begun = rows > 0;
          for (size_t k = 0; k < stretches.size(); ++k) {
            waiting += static_cast<size_t>(k > 0 && has_begun);
            leading += static_cast<size_t>(k > 0 && !has_begun);
            if (!stretches[k]) continue;
            if (waiting > 0) skip(waiting);
            skipped += std::exchange(waiting, 0);
            stretches[k]();
            has_begun = true;
          }
          rows += count;
          surprises.Add(own);
        };
      });
  left_out.Tell(*source_, job_);
  if (leading > 0)
    job_.Note(
        Code::kLeftOut,
        fmt::format("the results begin below {} empty row(s) at the top of {}", leading, name()),
        {name()});
  if (skipped > 0)
    job_.Note(Code::kLeftOut,
              fmt::format("{} row(s) of {} are empty, and get no decision", skipped, name()),
              {name()});
  if (rows == 0) throw DataError(Code::kBadFile, name() + " has no rows of data", {name()});
  surprises.Tell(*source_, job_);
  unseen_ = surprises.unseen;
  return rows;
}

EncodedRows ScoringReader::ReadAll() {
  GatheredRows rows;
  Read([&](const ScoringChunk& chunk) { return [&rows, chunk] { rows.Append(chunk); }; });
  return std::move(rows).Share(schema_.classes.size());
}

void GatheredRows::Append(const ScoringChunk& chunk) {
  if (batch_.cells.rows == 0)
    batch_.cells = MatrixBuffer(chunk.features.columns, chunk.features.is_sparse());
  AppendRows(chunk.features, ListRows({.features = chunk.features}), batch_.cells);
  batch_.labels.append(chunk.labels);
  batch_.weights.append(chunk.weights);
}

EncodedRows GatheredRows::Share(size_t class_count) && {
  const auto shared = std::make_shared<Batch>(std::move(batch_));
  return {{shared->cells.view(), shared->labels, class_count, shared->weights}, shared};
}

}  // namespace novikoff
