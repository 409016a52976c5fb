// The schema of indexed rows, as LIBSVM has them: a feature for each index that occurs.
#include <fmt/format.h>

#include "novikoff/error.h"
#include "table/inference/classes.h"
#include "table/inference/index_set.h"
#include "table/inference/inference.h"

namespace novikoff {
namespace {

void RenumberIndices(const IndexSet& indices, size_t count, MatrixBuffer& cells, Job& job) {
  cells.columns = count;
  if (cells.values.size() == cells.rows * cells.columns) {
    // Every row has every feature, so the values are a dense matrix already.
    cells.sparse = false;
    cells.indices = {};
    cells.offsets = {};
  }
  job.ForRanges(cells.indices.size(), 4, [&](size_t begin, size_t end) {
    indices.Renumber(std::span(cells.indices).subspan(begin, end - begin));
  });
}

class IndexInference : public Inference {
 public:
  IndexInference(const SourceReader& source, const TableOptions& options, Job& job)
      : Inference(source, options, job) {
    if (options.label.empty() && options.weight.empty() && options.ignore.empty() &&
        options.categorical.empty() && options.numeric.empty() && options.text.empty())
      return;
    throw DataError(
        Code::kColumnMismatch,
        fmt::format("{} is a LIBSVM file, which has no columns for {}, {}, {}, {}, {} or {}",
                    source.name(), Mention(Option::kLabel), Mention(Option::kWeight),
                    Mention(Option::kIgnore), Mention(Option::kCategorical),
                    Mention(Option::kNumeric), Mention(Option::kText)),
        {source.name()});
  }

  Inferred Settle(const Replay& /*replay*/, const WordList& /*missing_labels*/) override {
    const std::string& name = source_.name();
    if (rows() == 0) throw DataError(Code::kBadFile, name + " has no rows of data", {name});
    CheckLabels();
    Inferred inferred = {{.source = Source::kLibsvm}};
    Schema& schema = inferred.schema;
    std::vector<int32_t> classes =
        SettleClasses(labels_, source_, std::nullopt, options_, job_, schema);
    schema.indices = indices_.Number();
    if (schema.indices.empty()) throw DataError(Code::kBadFile, name + " has no features", {name});
    inferred.recode = [classes = std::move(classes), indices = std::move(indices_),
                       count = schema.indices.size()](Batch& batch, Job& job) {
      Renumber(batch.labels, classes);
      RenumberIndices(indices, count, batch.cells, job);
    };
    return inferred;
  }

 private:
  void AddCells(CellReader& chunk, size_t /*first_line*/) override {
    indices_.Add(chunk.batch.cells.indices);
  }

  void CheckLabels() const override {
    const char* kind = TooVariedForLabels(labels_);
    if (kind == nullptr) return;
    throw DataError(
        Code::kBadLabel,
        fmt::format("the labels of {} are {} different {} in {} rows, too many to be classes (the "
                    "limit is {}); a perceptron predicts classes, not quantities",
                    source_.name(), labels_.size(), kind, labels_.total(), kMaxClasses),
        {source_.name()});
  }

  IndexSet indices_;
};

}  // namespace

std::unique_ptr<Inference> InferIndices(const SourceReader& source, const TableOptions& options,
                                        Job& job) {
  return std::make_unique<IndexInference>(source, options, job);
}

}  // namespace novikoff
