#include "novikoff/metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/portable_math.h"
#include "matrix/checks.h"
#include "matrix/row_scaler.h"
#include "model/ranking.h"
#include "model/scorer.h"

namespace novikoff {
namespace {

std::optional<double> Ratio(uint64_t part, uint64_t whole) {
  if (whole == 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

double LogLoss(std::span<const double> probabilities, std::span<const int32_t> labels) {
  const size_t planes = probabilities.size() / labels.size();
  double sum = 0;
  // One logarithm serves many rows.
  double product = 1;
  for (size_t row = 0; row < labels.size(); ++row) {
    const double own = planes == 1 ? std::abs(1 - labels[row] - probabilities[row])
                                   : probabilities[row * planes + static_cast<size_t>(labels[row])];
    product *= std::max(own, 0x1p-52);
    if (product < 1e-280) sum -= Log(std::exchange(product, 1));
  }
  return sum - Log(product);
}

}  // namespace

void Evaluation::Add(const Predictions& predictions, std::span<const int32_t> labels) {
  if (!predictions.probabilities.empty())
    total_log_loss = total_log_loss.value_or(0) + LogLoss(predictions.probabilities, labels);
  for (size_t row = 0; row < labels.size(); ++row) {
    const auto truth = static_cast<size_t>(labels[row]);
    const auto predicted = static_cast<size_t>(predictions.classes[row]);
    if (!confusion.empty()) ++confusion[truth * class_count + predicted];
    ++by_class[truth].rows;
    ++by_class[predicted].predicted;
    by_class[truth].right += static_cast<uint64_t>(predicted == truth);
    if (predicted == truth) continue;
    ++errors;
    const std::vector<double>& scores = predictions.scores;
    loss += class_count == 2
                ? std::abs(scores[row])
                : scores[row * class_count + predicted] - scores[row * class_count + truth];
  }
  rows += labels.size();
}

void Evaluation::Merge(const Evaluation& other) {
  for (size_t cell = 0; cell < confusion.size(); ++cell) confusion[cell] += other.confusion[cell];
  for (size_t k = 0; k < class_count; ++k) {
    by_class[k].rows += other.by_class[k].rows;
    by_class[k].predicted += other.by_class[k].predicted;
    by_class[k].right += other.by_class[k].right;
  }
  rows += other.rows;
  errors += other.errors;
  loss += other.loss;
  if (other.total_log_loss) total_log_loss = total_log_loss.value_or(0) + *other.total_log_loss;
}

double Evaluation::accuracy() const { return Ratio(rows - errors, rows).value_or(0); }

std::optional<double> Evaluation::log_loss() const {
  if (!total_log_loss) return std::nullopt;
  return *total_log_loss / static_cast<double>(rows);
}

uint64_t Evaluation::rows_of(size_t label) const { return by_class[label].rows; }

std::optional<double> Evaluation::precision(size_t label) const {
  return Ratio(by_class[label].right, by_class[label].predicted);
}

std::optional<double> Evaluation::recall(size_t label) const {
  return Ratio(by_class[label].right, by_class[label].rows);
}

std::optional<double> Evaluation::f1(size_t label) const {
  return Ratio(2 * by_class[label].right, by_class[label].rows + by_class[label].predicted);
}

Evaluation Evaluate(const Model& model, const Dataset& data, const Context& context) {
  return EvaluateAndRank(model, data, nullptr, context);
}

Evaluation EvaluateAndRank(const Model& model, const Dataset& data, Ranking* ranking,
                           const Context& context) {
  Job job(context);
  CheckDataset(data, job);
  if (data.class_count != model.class_count)
    throw DataError("the data and the model differ in classes");
  const Scorer scorer(model, job);
  Evaluation evaluation(model.class_count);
  const auto add = [&](const Matrix& rows, std::span<const int32_t> labels) {
    const Predictions predictions = scorer.Predict(rows, job);
    evaluation.Add(predictions, labels);
    if (ranking != nullptr) ranking->Add(predictions, labels);
  };
  // Blocks bound the memory for scores, and for the copies that a subset needs.
  const size_t block = (size_t{1} << 20U) / (model.plane_count() + 3);
  if (data.subset.empty()) {
    for (size_t first = 0; first < data.features.rows; first += block) {
      const size_t last = std::min(data.features.rows, first + block);
      add(SliceRows(data.features, first, last), data.labels.subspan(first, last - first));
    }
    return evaluation;
  }
  const OwnedMatrix features = AsRowMajor(data.features, job);
  const size_t copy_block = std::min(block, static_cast<size_t>(2e6 / RowWork(features.view)) + 64);
  MatrixBuffer copy(features.view.columns, features.view.is_sparse());
  for (size_t first = 0; first < data.subset.size(); first += copy_block) {
    const RowList rows =
        data.subset.subspan(first, std::min(copy_block, data.subset.size() - first));
    copy.Clear();
    AppendRows(features.view, rows, copy);
    std::vector<int32_t> labels;
    for (const uint32_t row : rows) labels.push_back(data.labels[row]);
    add(copy.view(), labels);
  }
  return evaluation;
}

std::vector<uint64_t> ClassRows(const Evaluation& evaluation) {
  std::vector<uint64_t> rows;
  rows.reserve(evaluation.class_count);
  for (size_t label = 0; label < evaluation.class_count; ++label)
    rows.push_back(evaluation.rows_of(label));
  return rows;
}

double MajorityShare(const std::vector<uint64_t>& class_rows) {
  return static_cast<double>(std::ranges::max(class_rows)) /
         static_cast<double>(std::reduce(class_rows.begin(), class_rows.end()));
}

std::vector<uint64_t> ClassRows(const Dataset& data) {
  std::vector<uint64_t> rows(data.class_count);
  for (const int32_t label : data.labels) ++rows[static_cast<size_t>(label)];
  return rows;
}

bool HasErrors(const Model& model, const Dataset& data, const Context& context) {
  Job job(context);
  CheckLabels(data);
  const Scorer scorer(model, job);
  std::vector<bool> counts(data.features.rows, data.subset.empty());
  for (const uint32_t row : data.subset) counts[row] = true;
  std::vector<int32_t> classes;
  // The first block usually has one.
  for (size_t first = 0, size = 256; first < data.features.rows; first += size, size *= 4) {
    classes.resize(std::min(size, data.features.rows - first));
    scorer.PredictInto(SliceRows(data.features, first, first + classes.size()), classes, {}, job);
    for (size_t row = first; row < first + classes.size(); ++row) {
      if (counts[row] && (data.weights.empty() || data.weights[row] > 0) &&
          classes[row - first] != data.labels[row])
        return true;
    }
  }
  return false;
}

std::optional<Roc> MeasureRoc(std::span<double> negatives, std::span<double> positives) {
  if (negatives.empty() || positives.empty()) return std::nullopt;
  const auto is_nan = [](double score) { return std::isnan(score); };
  if (std::ranges::any_of(negatives, is_nan) || std::ranges::any_of(positives, is_nan))
    throw DataError(Code::kNotFinite, "a score is NaN, so the rows cannot be ranked");
  std::sort(negatives.begin(), negatives.end(), std::greater());
  std::sort(positives.begin(), positives.end(), std::greater());
  Roc roc = {.curve = {{0, 0}}};
  size_t false_positives = 0;
  size_t true_positives = 0;
  RocPoint point;
  // Lower the threshold one distinct score at a time. Ties make a diagonal step.
  while (false_positives < negatives.size() || true_positives < positives.size()) {
    double threshold = -HUGE_VAL;
    if (false_positives < negatives.size()) threshold = negatives[false_positives];
    if (true_positives < positives.size())
      threshold = std::max(threshold, positives[true_positives]);
    while (false_positives < negatives.size() && negatives[false_positives] == threshold)
      ++false_positives;
    while (true_positives < positives.size() && positives[true_positives] == threshold)
      ++true_positives;
    const RocPoint next = {*Ratio(false_positives, negatives.size()),
                           *Ratio(true_positives, positives.size())};
    roc.area += (next.false_positive_rate - point.false_positive_rate) *
                (next.true_positive_rate + point.true_positive_rate) / 2;
    point = next;
    roc.ks = std::max(roc.ks, std::abs(point.true_positive_rate - point.false_positive_rate));
    const RocPoint& drawn = roc.curve.back();
    const double travelled = point.false_positive_rate - drawn.false_positive_rate +
                             point.true_positive_rate - drawn.true_positive_rate;
    if (travelled >= 0.002) roc.curve.push_back(point);
  }
  roc.curve.push_back(point);
  return roc;
}

}  // namespace novikoff
