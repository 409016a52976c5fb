#include "model/column_terms.h"

#include <fmt/format.h>

#include <cfloat>

#include "matrix/checks.h"
#include "matrix/row_scaler.h"
#include "model/model_check.h"

namespace novikoff {

namespace {

// A large count of reasons must not become a column of the output for each word of the vocabulary.
constexpr size_t kMostReasonsOfText = 50;

// Fills `hardest` with the terms whose contributions, times `sign`, are greatest. Of equals, the
// first goes first.
void KeepHardest(std::span<const ColumnTerm> terms, double sign, std::span<ColumnTerm> hardest,
                 Buffer<double>& pushes) {
  const size_t count = std::min(hardest.size(), terms.size());
  if (count > 8) {
    std::ranges::partial_sort_copy(terms, hardest, [=](const ColumnTerm& a, const ColumnTerm& b) {
      return std::tuple(-sign * a.contribution, a.column, a.cell) <
             std::tuple(-sign * b.contribution, b.column, b.cell);
    });
    return;
  }
  // For a few, a search for each is quicker than a sort, since it has no branch to guess.
  pushes.resize(terms.size());
  for (size_t k = 0; k < terms.size(); ++k)
    pushes[k] = std::max(-DBL_MAX, sign * terms[k].contribution);
  for (ColumnTerm& reason : hardest.first(count)) {
    size_t best = 0;
    double top = pushes[0];
    for (size_t k = 1; k < terms.size(); ++k) {
      best += (k - best) & -static_cast<size_t>(pushes[k] > top);
      top = std::max(top, pushes[k]);
    }
    reason = terms[best];
    pushes[best] = -HUGE_VAL;
  }
}

}  // namespace

Difference LeadOf(std::span<const double> scores, int32_t predicted) {
  if (scores.size() == 1) return {0};
  Difference lead = {static_cast<size_t>(predicted), predicted == 0 ? size_t{1} : 0};
  for (size_t p = 0; p < scores.size(); ++p) {
    if (p != lead.plus && scores[p] > scores[lead.minus]) lead.minus = p;
  }
  return lead;
}

ColumnTerms::ColumnTerms(const Model& model)
    : model_(model), map_(model.schema, model.feature_count) {
  CheckSchema(model.schema, model.feature_count, model.class_count);
  VisitPredictor(
      model, [&](const LinearModel&) { typical_ = model.schema.means; },
      [&](const KernelModel&) {
        throw OptionError(
            fmt::format("a kernel model does not add up by column, so it has no reasons; `{}` "
                        "shows the support "
                        "rows behind a decision",
                        Mention(Option::kCommand, "explain")));
      },
      [](const NetworkModel&) {
        throw OptionError(
            fmt::format("a network does not add up by column, so it cannot explain a decision; a "
                        "model of {} can",
                        Mention(Option::kAlgorithm, "scorecard")));
      },
      [&](const ScorecardModel& card) {
        typical_ = card.typical;
        card_scorer_.emplace(model);
        for (size_t j = 0; j < typical_.size(); ++j)
          typical_positions_.push_back(ColumnLines(card.layout, j).Find(typical_[j]));
        for (uint32_t column = 0; column < columns(); ++column) {
          const FeatureBlock& block = map_.blocks()[column];
          column_of_.resize(block.first + block.count, column);
          if (block.encoding != Encoding::kTerms)
            whole_columns_.push_back(static_cast<uint32_t>(block.first));
        }
      });
  typical_.resize(model.feature_count);
}

double ColumnTerms::Weight(size_t feature, const Difference& lead) const {
  const double* weights = &model_.linear()->weights[feature];
  return weights[lead.plus * model_.feature_count] -
         (lead.minus == kNoPlane ? 0 : weights[lead.minus * model_.feature_count]);
}

inline double ColumnTerms::Points(Position position, const Difference& lead) const {
  const ScorecardModel& card = *model_.scorecard();
  return PointsAt(card, position, lead.plus) -
         (lead.minus == kNoPlane ? 0 : PointsAt(card, position, lead.minus));
}

double ColumnTerms::Baseline(const Difference& lead) const {
  const ScorecardModel* card = model_.scorecard();
  double sum = card == nullptr ? lead.Of(model_.linear()->biases.data())
                               : lead.Of(card->base_points.data()) - lead.Of(card->cut_offs.data());
  for (size_t j = 0; j < typical_.size(); ++j)
    sum += card == nullptr ? Weight(j, lead) * typical_[j] : Points(typical_positions_[j], lead);
  return sum;
}

void ColumnTerms::AddLinear(const Matrix& rows, size_t row, const Difference& lead,
                            std::vector<ColumnTerm>& terms) const {
  std::vector<double> x(rows.columns);
  CopyRow(rows, row, x.data());
  for (size_t column = 0; column < columns(); ++column) {
    const FeatureBlock& block = map_.blocks()[column];
    if (block.encoding == Encoding::kTerms) {
      for (size_t k = 0; k < block.count; ++k) {
        if (const double value = x[block.first + k]; value != 0)
          terms.push_back({column, static_cast<double>(k), Weight(block.first + k, lead) * value});
      }
      continue;
    }
    const bool is_number = block.encoding == Encoding::kNumber;
    ColumnTerm& term = terms.emplace_back(ColumnTerm{column, is_number ? x[block.first] : NAN});
    for (size_t j = block.first; j < block.first + block.count && !std::isnan(x[j]); ++j) {
      term.contribution += Weight(j, lead) * (x[j] - typical_[j]);
      if (!is_number && x[j] == 1) term.cell = static_cast<double>(j - block.first);
    }
  }
}

void ColumnTerms::Add(const Matrix& rows, size_t row, const Difference& lead, bool every_column,
                      std::vector<ColumnTerm>& terms) const {
  if (!card_scorer_) return AddLinear(rows, row, lead, terms);
  ForEachCell(
      rows, row, every_column ? whole_columns_ : card_scorer_->dense_columns(),
      [&](size_t j, double cell) {
        const FeatureBlock& block = map_.blocks()[column_of_[j]];
        const bool is_text = block.encoding == Encoding::kTerms;
        terms.push_back({column_of_[j], is_text ? static_cast<double>(j - block.first) : cell,
                         Points(ColumnLines(model_.scorecard()->layout, j).Find(cell), lead) -
                             Points(typical_positions_[j], lead)});
      });
}

std::vector<ColumnTerm> ColumnTerms::All(const Matrix& rows, size_t row,
                                         const Difference& lead) const {
  std::vector<ColumnTerm> terms;
  Add(rows, row, lead, true, terms);
  return terms;
}

Difference ColumnTerms::Lead(const Predictions& predictions, size_t row) const {
  const size_t planes = model_.plane_count();
  if (planes == 1) return {0};
  return LeadOf(std::span(predictions.scores).subspan(row * planes, planes),
                predictions.classes[row]);
}

template <class Visit>
void ColumnTerms::ForEachCardCell(const Matrix& rows, size_t begin, size_t end,
                                  const Predictions& predictions, const Visit& visit) const {
  const ScorecardModel& card = *model_.scorecard();
  BlockPositions found;
  std::array<uint32_t, BlockPositions::kRows> block;
  std::array<Difference, BlockPositions::kRows> leads;
  for (size_t first = begin; first < end; first += block.size()) {
    const size_t count = std::min(block.size(), end - first);
    for (size_t i = 0; i < count; ++i) {
      block[i] = static_cast<uint32_t>(first + i);
      leads[i] = Lead(predictions, first + i);
    }
    for (size_t j = 0; j < rows.columns; ++j) {
      found.Find(card.layout, rows, {block.data(), count}, j);
      const auto each = [&](const auto& contribution) {
        for (size_t i = 0; i < count; ++i)
          visit(first + i, j, found.cells[i],
                contribution({found.lines[i], found.fractions[i]}, i));
      };
      if (model_.class_count == 2) {
        each([&, typical = PointsAt(card, typical_positions_[j], 0)](Position position, size_t) {
          return PointsAt(card, position, 0) - typical;
        });
      } else {
        each([&](Position position, size_t i) {
          return Points(position, leads[i]) - Points(typical_positions_[j], leads[i]);
        });
      }
    }
  }
}

void ColumnTerms::AddUp(const Matrix& rows, size_t begin, size_t end,
                        const Predictions& predictions, double* sums) const {
  if (!card_scorer_ || rows.is_sparse()) {
    std::vector<ColumnTerm> terms;
    for (size_t row = begin; row < end; ++row, terms.clear()) {
      Add(rows, row, Lead(predictions, row), true, terms);
      for (const ColumnTerm& term : terms) sums[row * columns() + term.column] += term.contribution;
    }
    return;
  }
  ForEachCardCell(rows, begin, end, predictions,
                  [=, this, width = columns()](size_t row, size_t j, double, double contribution) {
                    sums[row * width + column_of_[j]] += contribution;
                  });
}

std::vector<ColumnTerm> ColumnTerms::FindReasons(const Matrix& rows, const Predictions& predictions,
                                                 size_t count, Job& job) const {
  const bool every_column = columns() <= 1000;
  if (card_scorer_ && rows.is_sparse()) {
    size_t longest = 0;
    for (size_t row = 0; row < rows.rows; ++row)
      longest = std::max(longest, rows.offset(row + 1) - rows.offset(row));
    count = std::min(count,
                     longest + (every_column ? columns() : card_scorer_->dense_columns().size()));
  }
  std::vector<ColumnTerm> reasons(rows.rows * count);
  const bool by_columns =
      card_scorer_ && !rows.is_sparse() && every_column && whole_columns_.size() == rows.columns;
  job.ForRanges(rows.rows, 20 * RowWork(rows), [&](size_t begin, size_t end) {
    std::vector<ColumnTerm> terms(by_columns ? (end - begin) * rows.columns : 0);
    if (by_columns) {
      ForEachCardCell(rows, begin, end, predictions,
                      [&](size_t row, size_t j, double cell, double contribution) {
                        terms[(row - begin) * rows.columns + j] = {j, cell, contribution};
                      });
    }
    Buffer<double> pushes;
    for (size_t row = begin; row < end; ++row) {
      if (!by_columns) {
        terms.clear();
        Add(rows, row, Lead(predictions, row), every_column, terms);
      }
      const std::span<const ColumnTerm> own =
          by_columns ? std::span(terms).subspan((row - begin) * rows.columns, rows.columns) : terms;
      const double sign = PlusOrMinus(model_.class_count > 2 || predictions.classes[row] != 0);
      KeepHardest(own, sign, std::span(reasons).subspan(row * count, count), pushes);
    }
  });
  return reasons;
}

size_t ColumnTerms::most_reasons() const {
  size_t most = 0;
  for (const FeatureBlock& block : map_.blocks())
    most += block.encoding == Encoding::kTerms ? std::min(block.count, kMostReasonsOfText) : 1;
  return most;
}

size_t ColumnTerms::WordCount(size_t column) const {
  const Column& own = *map_.blocks()[column].column;
  return own.role == Role::kText ? own.terms.size() : own.categories.size();
}

std::string ColumnTerms::Category(const ColumnTerm& term) const {
  const Column& column = *map_.blocks()[term.column].column;
  if (column.role == Role::kText) return column.terms[static_cast<size_t>(term.cell)];
  if (column.role != Role::kCategory) return "";
  const bool is_seen = term.cell >= 0 && term.cell < static_cast<double>(column.categories.size());
  return is_seen ? CategoryLabel(column, static_cast<size_t>(term.cell)) : "(not seen in training)";
}

Contribution ColumnTerms::Describe(const ColumnTerm& term) const {
  Contribution entry = {
      .feature = Name(term.column), .category = Category(term), .contribution = term.contribution};
  const double typical = typical_[std::min(map_.blocks()[term.column].first, typical_.size() - 1)];
  if (entry.category.empty()) {
    entry.number = term.cell;
    entry.typical = typical;
  } else if (card_scorer_ && map_.blocks()[term.column].encoding != Encoding::kTerms) {
    entry.typical_category = Category({term.column, typical});
  }
  return entry;
}

OwnedMatrix WithGapsFilled(const Model& model, const Matrix& rows) {
  const std::vector<double>& means = model.schema.means;
  if (means.size() != rows.columns || model.scorecard() != nullptr) return {rows};
  MatrixBuffer filled(rows.columns, rows.is_sparse());
  AppendRows(rows, ListRows({.features = rows}), filled);
  for (size_t at = 0; at < filled.values.size(); ++at) {
    if (std::isnan(filled.values[at]))
      filled.values[at] =
          means[filled.sparse ? static_cast<size_t>(filled.indices[at]) : at % rows.columns];
  }
  return std::move(filled).Share();
}

}  // namespace novikoff
