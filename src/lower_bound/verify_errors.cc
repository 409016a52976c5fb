// The checker of error proofs. It shares no code with the search, and rounds nothing but outwards:
// it works on exact fractions, and on integers that enclose them.
#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>

#include "matrix/checks.h"
#include "novikoff/error_proof.h"

namespace novikoff {
namespace {

using Fraction = mpq_class;
using Vector = std::vector<Fraction>;

constexpr int64_t kImpossible = INT64_MAX / 4;

void Require(bool holds, std::string_view otherwise) {
  if (!holds) throw DataError(std::string(otherwise));
}

Fraction Exactly(double value) {
  Require(std::isfinite(value), "a number is not finite");
  return value;
}

int64_t Floor(const Fraction& value) {
  mpz_class whole;
  mpz_fdiv_q(whole.get_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  Require(abs(whole) <= kImpossible, "a number is too large");
  return whole.get_si();
}

// One row that stands for all those equal to it.
struct Row {
  // The non-zeros of y (x, 1), or of y x.
  std::vector<std::pair<size_t, double>> z;
  int64_t cost = 0;
  bool zero_is_right = false;

  Fraction Lead(const std::vector<double>& plane) const {
    Fraction lead;
    for (const auto& [column, value] : z) lead += Exactly(plane[column]) * value;
    return lead;
  }
};

struct Rows {
  size_t width = 0;
  // What equal rows with opposite labels, and rows of zeros, cost under any hyperplane.
  int64_t forced = 0;
  std::map<uint32_t, Row> by_number;

  const Row& operator[](uint32_t number) const {
    Require(by_number.contains(number), "the proof names a row that it may not");
    return by_number.at(number);
  }
};

// Also checks the count of the hyperplane's errors.
Rows ReadRows(const ErrorProof& proof, const Dataset& data, Job& job) {
  const size_t columns = data.features.columns;
  Require(proof.weights.size() == columns && (proof.has_bias || proof.bias == 0),
          "the hyperplane has the wrong number of weights");
  Require(Exactly(proof.unit) > 0, "the unit is not positive");
  std::map<decltype(Row::z), std::array<std::pair<uint32_t, int64_t>, 2>> sets;
  Fraction errors;
  int64_t total = 0;
  for (const uint32_t number : ListRows(data)) {
    job.Poll();
    const Fraction weight = Exactly(data.weights.empty() ? 1 : data.weights[number]);
    if (weight == 0) continue;
    Row row;
    ForEachValue(data.features, number, [&](size_t column, double value) {
      if (Exactly(value) != 0) row.z.emplace_back(column, value);
    });
    const Fraction score = row.Lead(proof.weights) + Exactly(proof.bias);
    const bool is_positive = data.labels[number] == 1;
    if ((score == 0 ? proof.zero_is_positive : score > 0) != is_positive) errors += weight;
    if (proof.has_bias) row.z.emplace_back(columns, 1);
    const auto entry = sets.try_emplace(
        row.z, std::array{std::pair(UINT32_MAX, int64_t{0}), std::pair(UINT32_MAX, int64_t{0})});
    auto& [first, cost] = entry.first->second[is_positive ? 1 : 0];
    first = std::min(first, number);
    const int64_t units = Floor(weight / proof.unit);
    cost += units;
    Require((total += units) < kImpossible, "the unit is too small");
  }
  Require(abs(errors - Exactly(proof.errors)) * 1'000'000'000 <= errors,
          fmt::format("the hyperplane has {} errors, not {}", errors.get_d(), proof.errors));

  Rows rows = {.width = columns + (proof.has_bias ? 1 : 0)};
  for (const auto& [x, sides] : sets) {
    const bool is_positive = sides[1].second > sides[0].second;
    const auto [number, heavier] = sides[is_positive ? 1 : 0];
    const int64_t lighter = sides[is_positive ? 0 : 1].second;
    // With a bias, a small shift takes a hyperplane off its rows and changes no prediction.
    Row row = {x, heavier - lighter, !proof.has_bias && is_positive == proof.zero_is_positive};
    for (auto& [column, value] : row.z) value = is_positive ? value : -value;
    rows.forced += x.empty() && !row.zero_is_right ? heavier : lighter;
    if (!x.empty() && row.cost > 0) rows.by_number[number] = std::move(row);
  }
  return rows;
}

// Of vectors that come one by one, by Gaussian elimination.
class Rank {
 public:
  void Add(Vector vector) {
    if (lines_.size() == vector.size()) return;
    for (const auto& [pivot, line] : lines_) {
      const Fraction factor = vector[pivot] / line[pivot];
      for (size_t j = 0; j < line.size() && factor != 0; ++j) vector[j] -= factor * line[j];
    }
    const auto pivot = std::ranges::find_if(vector, [](const Fraction& v) { return v != 0; });
    if (pivot != vector.end()) lines_.emplace_back(pivot - vector.begin(), vector);
  }
  size_t value() const { return lines_.size(); }

 private:
  std::vector<std::pair<size_t, Vector>> lines_;
};

// A box proof that has been checked.
struct Lemma {
  std::vector<uint32_t> rows;
  int64_t bound = 0;
};

// Follows the steps on one face, and finds the fewest errors that they prove of any box.
class FaceCheck {
 public:
  // `slopes` has a line for each axis, each rounded down, so a lead is off by less than the axes.
  FaceCheck(const Lemma& own, const std::vector<int64_t>& costs,
            const std::vector<std::vector<int64_t>>& slopes, std::span<const Lemma> lemmas,
            Job& job)
      : own_(own), costs_(costs), slopes_(slopes), lemmas_(lemmas), job_(job) {}

  int64_t Check(size_t face, std::string_view steps) {
    steps_ = steps;
    levels_.assign(slopes_.size(), 0);
    levels_[face / 2] = kMostLevels;
    std::vector<Range>& all = open_[0];
    for (size_t i = 0; i < costs_.size(); ++i) {
      int64_t reach = std::ssize(slopes_);
      for (size_t k = 0; k < slopes_.size(); ++k)
        reach += k == face / 2 ? 0 : std::abs(slopes_[k][i]);
      const int64_t centre = (face % 2 == 0 ? -1 : 1) * slopes_[face / 2][i];
      all.push_back({i, centre - reach, centre + reach});
    }
    const int64_t bound = Visit(0, 0);
    Require(steps_.empty(), "a face has steps left over");
    return bound;
  }

 private:
  static constexpr int kMostLevels = 40;

  // It encloses a row's leads in a box.
  struct Range {
    size_t row;
    int64_t least;
    int64_t most;
  };

  int64_t Visit(size_t depth, int64_t sure) {
    Require(!steps_.empty(), "a face is not covered");
    const char step = steps_[0];
    steps_.remove_prefix(1);
    const size_t wrong_before = wrong_.size();
    std::vector<Range>& open = open_[depth];
    std::erase_if(open, [&](const Range& range) {
      if (range.most < 0) sure += costs_[wrong_.emplace_back(range.row)];
      return range.most < 0 || range.least > 0;
    });
    const int64_t bound = step == '.'   ? sure
                          : step == '(' ? sure + UseLemma()
                                        : Halve(depth, sure, step);
    wrong_.resize(wrong_before);
    return bound;
  }

  int64_t Halve(size_t depth, int64_t sure, char step) {
    const auto axis = static_cast<size_t>(step - 'a');
    Require(axis < slopes_.size() && levels_[axis] < kMostLevels, "a step is not valid");
    if (depth % 8 == 0) job_.Poll();
    const int level = levels_[axis]++;
    int64_t bound = kImpossible;
    for (const int64_t side : {-1, 1}) {
      for (Range& range : open_[depth + 1] = open_[depth]) {
        const int64_t slope = side * slopes_[axis][range.row];
        range.most -= std::max<int64_t>(-slope, 0) >> level;
        range.least += std::max<int64_t>(slope, 0) >> level;
      }
      bound = std::min(bound, Visit(depth + 1, sure));
    }
    --levels_[axis];
    return bound;
  }

  // Returns its bound, less the rows that it shares with the sure errors.
  int64_t UseLemma() {
    size_t number = lemmas_.size();
    const char* end = std::from_chars(steps_.data(), steps_.data() + steps_.size(), number).ptr;
    steps_.remove_prefix(static_cast<size_t>(end - steps_.data()));
    Require(steps_.starts_with(')') && number < lemmas_.size(), "a step names no earlier proof");
    steps_.remove_prefix(1);
    const Lemma& lemma = lemmas_[number];
    for (const uint32_t row : lemma.rows)
      Require(std::ranges::binary_search(own_.rows, row), "a step uses a proof about other rows");
    int64_t bound = lemma.bound;
    for (const size_t i : wrong_)
      bound -= std::ranges::binary_search(lemma.rows, own_.rows[i]) ? costs_[i] : 0;
    return bound;
  }

  const Lemma& own_;
  const std::vector<int64_t>& costs_;
  const std::vector<std::vector<int64_t>>& slopes_;
  std::span<const Lemma> lemmas_;
  Job& job_;
  std::string_view steps_;
  std::vector<int> levels_;
  // For each depth, the rows that are undecided. And those that are surely wrong.
  std::vector<std::vector<Range>> open_ =
      std::vector<std::vector<Range>>(slopes_.size() * kMostLevels + 1);
  std::vector<size_t> wrong_;
};

Lemma CheckBoxes(const BoxProof& proof, const Rows& rows, std::span<const Lemma> lemmas, Job& job) {
  const size_t count = proof.axes.size();
  Require(count <= 26 && rows.width <= 64 && proof.faces.size() == 2 * count,
          "a cube has the wrong number of faces");
  for (const std::vector<double>& axis : proof.axes)
    Require(axis.size() == rows.width, "an axis has the wrong number of weights");
  Lemma lemma = {proof.rows};
  Require(std::ranges::adjacent_find(lemma.rows, std::greater_equal()) == lemma.rows.end(),
          "a proof's rows do not ascend");
  for (auto entry = rows.by_number.begin(); proof.rows.empty() && entry != rows.by_number.end();
       ++entry)
    lemma.rows.push_back(entry->first);

  Rank of_rows;
  Rank of_leads;
  std::vector<int64_t> costs;
  std::vector<std::vector<int64_t>> slopes(count);
  for (const uint32_t number : lemma.rows) {
    job.Poll();
    const Row& row = rows[number];
    costs.push_back(row.cost);
    // No face has the hyperplane of zeros.
    lemma.bound += row.zero_is_right ? 0 : row.cost;
    Vector z(rows.width);
    for (const auto& [column, value] : row.z) z[column] = value;
    of_rows.Add(std::move(z));
    Vector leads;
    Fraction size;
    for (const std::vector<double>& axis : proof.axes)
      size += abs(leads.emplace_back(row.Lead(axis)));
    for (size_t k = 0; k < count; ++k)
      slopes[k].push_back(size == 0 ? 0 : Floor(leads[k] / size * 0x1p60));
    of_leads.Add(std::move(leads));
  }
  Require(of_leads.value() == of_rows.value(), "the axes leave out some hyperplanes");

  std::vector<int64_t> bounds(2 * count);
  const size_t steps =
      std::accumulate(proof.faces.begin(), proof.faces.end(), size_t{0},
                      [](size_t sum, const auto& face) { return sum + face.size(); });
  job.ForEach(
      bounds.size(), job.ThreadsFor(300.0 * static_cast<double>(steps)), [&](size_t face, size_t) {
        bounds[face] = FaceCheck(lemma, costs, slopes, lemmas, job).Check(face, proof.faces[face]);
      });
  for (const int64_t bound : bounds) lemma.bound = std::min(lemma.bound, bound);
  return lemma;
}

// Follows the steps of a proof by witnesses.
class WitnessCheck {
 public:
  WitnessCheck(const ErrorProof& proof, const Rows& rows, Job& job)
      : rows_(rows), steps_(proof.witness_steps), witnesses_(proof.witnesses), job_(job) {}

  int64_t Check() {
    const int64_t bound = Visit(0);
    Require(steps_.empty() && witnesses_.empty(), "the proof has steps left over");
    return bound;
  }

 private:
  // What a row costs in the case at hand. kImpossible if it is taken to be right.
  int64_t CostOf(uint32_t row) const {
    return changed_.contains(row) ? changed_.at(row) : rows_[row].cost;
  }

  bool Take(char step) {
    const bool is_next = steps_.starts_with(step);
    steps_.remove_prefix(is_next ? 1 : 0);
    return is_next;
  }

  // If all its rows were right, their weighted leads would add up to more than zero.
  const std::vector<uint32_t>& TakeWitness() {
    job_.Poll();
    Require(!witnesses_.empty(), "a witness is missing");
    const ExactWitness& witness = witnesses_[0];
    witnesses_ = witnesses_.subspan(1);
    std::map<size_t, Fraction> sums;
    std::map<uint32_t, bool> is_strict;
    for (size_t k = 0; k < witness.rows.size(); ++k) {
      mpz_class weight;
      Require(
          k < witness.weights.size() && weight.set_str(witness.weights[k], 10) == 0 && weight > 0,
          "a witness's weight is not a positive whole number");
      const Row& row = rows_[witness.rows[k]];
      Require(is_strict.emplace(witness.rows[k], !row.zero_is_right).second,
              "a witness has a row twice");
      for (const auto& [column, value] : row.z) sums[column] += Fraction(value) * weight;
    }
    Require(std::ranges::all_of(sums, [](const auto& sum) { return sum.second == 0; }) &&
                std::ranges::any_of(is_strict, [](const auto& row) { return row.second; }),
            "a witness's rows do not add up to zero");
    return witness.rows;
  }

  int64_t Visit(size_t depth) {
    Require(depth < 5000, "the proof is nested too deeply");
    const std::map<uint32_t, int64_t> before = changed_;
    const int64_t bound = Take('b') ? Branch(depth) : Pack();
    changed_ = before;
    return bound;
  }

  int64_t Branch(size_t depth) {
    int64_t bound = kImpossible;
    for (const uint32_t row : TakeWitness()) {
      const int64_t cost = CostOf(row);
      if (cost == kImpossible) continue;
      changed_[row] = 0;
      bound = std::min(bound, cost + Visit(depth + 1));
      changed_[row] = kImpossible;
    }
    return bound;
  }

  // Each witness takes the same amount from all its rows, and one of them pays it.
  int64_t Pack() {
    int64_t bound = 0;
    while (Take('w')) {
      const std::vector<uint32_t>& witness = TakeWitness();
      int64_t least = kImpossible;
      for (const uint32_t row : witness) least = std::min(least, CostOf(row));
      for (const uint32_t row : witness) {
        if (const int64_t cost = CostOf(row); cost != kImpossible) changed_[row] = cost - least;
      }
      bound = std::min(bound + least, kImpossible);
    }
    Require(Take('.'), "a step is not valid");
    return bound;
  }

  const Rows& rows_;
  std::string_view steps_;
  std::span<const ExactWitness> witnesses_;
  Job& job_;
  std::map<uint32_t, int64_t> changed_;
};

}  // namespace

void Verify(const ErrorProof& proof, const Dataset& data, const Context& context) {
  Job job(context);
  CheckDataset(data, job);
  Require(data.class_count == 2, "the data does not have two classes");
  const Rows rows = ReadRows(proof, data, job);
  std::vector<Lemma> lemmas;
  lemmas.reserve(proof.boxes.size());
  for (const BoxProof& boxes : proof.boxes) lemmas.push_back(CheckBoxes(boxes, rows, lemmas, job));
  const int64_t proved =
      std::max(lemmas.empty() ? 0 : lemmas.back().bound,
               proof.witness_steps.empty() ? 0 : WitnessCheck(proof, rows, job).Check());
  const Fraction bound = Fraction(rows.forced + proved) * proof.unit;
  Require(proof.lower_bound >= 0 && Exactly(proof.lower_bound) <= bound,
          fmt::format("it proves a lower bound of {}, not {}", bound.get_d(), proof.lower_bound));
}

}  // namespace novikoff
