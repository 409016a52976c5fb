#include "lower_bound/witness_search.h"

#include <algorithm>

#include "base/random.h"
#include "matrix/moments.h"
#include "matrix/row_scaler.h"
#include "separability/nearest_point.h"
#include "separability/witness.h"

namespace novikoff {
namespace {

// The searches that run side by side. Their number is fixed, so that threads change nothing.
constexpr size_t kSearches = 8;
// The cost of a row that is taken to be right, and of a case that cannot happen.
constexpr uint64_t kNever = UINT64_MAX / 2;

// Its rows are places among the merged ones.
struct WitnessTree {
  // 'w' packs the next witness, 'b' branches on it, and '.' ends a case.
  std::string steps;
  std::vector<ExactWitness> witnesses;
  uint64_t bound = 0;

  void Append(WitnessTree other) {
    steps += other.steps;
    std::ranges::move(other.witnesses, std::back_inserter(witnesses));
  }
};

Scaling ScalingOf(const MergedRows& merged, Job& job) {
  Moments moments(merged.data.features.columns);
  moments.Add(merged.data.features, merged.rows, job);
  return StandardScaling(moments, merged.data.bias);
}

class WitnessSearch {
 public:
  WitnessSearch(const MergedRows& merged, const Scaling& scaling, Incumbent incumbent, double work,
                Random random, Job& job)
      : best(std::move(incumbent)),
        budget{work, job},
        merged_(merged),
        scaling_(scaling),
        random_(random) {}

  // Packs witnesses among some rows, whose `costs` they use up, until they reach `needed`.
  WitnessTree Pack(std::vector<uint32_t> places, std::vector<uint64_t> costs, uint64_t needed) {
    // The rows that the best hyperplane gets right are separable, so each witness needs one of the
    // others. Those are few, and are offered one at a time.
    std::erase_if(places, [&](uint32_t i) { return costs[i] == 0; });
    for (size_t k = places.size(); k > 1; --k) std::swap(places[k - 1], places[random_.Below(k)]);
    std::vector<uint32_t> right;
    std::vector<uint32_t> wrong;
    std::vector<uint32_t> pool;
    for (const uint32_t i : places)
      (costs[i] == kNever ? pool : merged_.IsRight(i, best.plane) ? right : wrong).push_back(i);
    budget.Spend(static_cast<double>(places.size()) * 3 * RowWork(merged_.data.features));

    WitnessTree tree;
    const auto take = [&](std::vector<uint32_t>& from, size_t count) {
      for (; count > 0 && !from.empty(); --count, from.pop_back()) pool.push_back(from.back());
    };
    take(wrong, 1);
    take(right, 3 * merged_.width());
    while (tree.bound < needed && !budget.spent()) {
      std::vector<double> separator;
      ExactWitness witness = FindWitness(pool, separator);
      if (witness.rows.empty() && right.empty() && wrong.empty()) {
        if (!separator.empty()) best.Offer({merged_.CostOf(separator, merged_.places), separator});
        break;
      }
      if (witness.rows.empty()) {
        const bool is_short = pool.size() < 20 * merged_.width() || wrong.empty();
        is_short && !right.empty() ? take(right, pool.size() / 2 + 1) : take(wrong, 1);
        continue;
      }
      uint64_t least = kNever;
      for (const uint32_t i : witness.rows) least = std::min(least, costs[i]);
      // Rows for which a score of zero is right could all have one.
      if (std::ranges::all_of(witness.rows, [&](uint32_t i) { return merged_.is_lenient[i]; })) {
        std::erase(pool, witness.rows.back());
        continue;
      }
      for (const uint32_t i : witness.rows) costs[i] -= costs[i] == kNever ? 0 : least;
      take(right, std::erase_if(pool, [&](uint32_t i) { return costs[i] == 0; }));
      take(wrong, 1);
      tree.bound += least;
      tree.steps += 'w';
      tree.witnesses.push_back(std::move(witness));
    }
    return tree;
  }

  // Tries to prove `target`, given that rows of cost `paid` are wrong, and have been left out.
  WitnessTree Prove(const std::vector<uint64_t>& costs, uint64_t paid, uint64_t target) {
    const auto goal = [&] { return std::max(paid, std::min(target, best.cost)); };
    WitnessTree packed = Pack(merged_.places, costs, goal() - paid);
    packed.bound += paid;
    packed.steps += '.';
    if (packed.bound >= goal() || packed.witnesses.empty() || budget.spent()) return packed;

    WitnessTree tree = {"b", {Smallest(packed, costs)}, kNever};
    ForEachCase(ExactWitness(tree.witnesses[0]), costs, [&](const auto& own, uint64_t cost) {
      if (tree.bound < goal()) return;
      WitnessTree branch = Prove(own, paid + cost, target);
      tree.bound = std::min(tree.bound, branch.bound);
      tree.Append(std::move(branch));
    });
    return tree.bound >= goal() ? tree : packed;
  }

  // The one with the fewest rows that may be wrong.
  static const ExactWitness& Smallest(const WitnessTree& tree, const std::vector<uint64_t>& costs) {
    return *std::ranges::min_element(tree.witnesses, {}, [&](const ExactWitness& witness) {
      return std::ranges::count_if(witness.rows, [&](uint32_t i) { return costs[i] != kNever; });
    });
  }

  // Calls visit(costs, cost of the wrong row) for each row that may be a witness's first wrong one.
  template <class Visit>
  static void ForEachCase(const ExactWitness& witness, std::vector<uint64_t> costs,
                          const Visit& visit) {
    for (const uint32_t i : witness.rows) {
      if (costs[i] == kNever) continue;
      const uint64_t cost = std::exchange(costs[i], 0);
      visit(costs, cost);
      costs[i] = kNever;
    }
  }

  Incumbent best;
  Budget budget;

 private:
  // Has no rows if none was found. Then `separator` may get one.
  ExactWitness FindWitness(RowList places, std::vector<double>& separator) {
    if (places.empty()) return {};
    const SignedRows& data = merged_.data;
    std::vector<uint32_t> rows;
    std::vector<int32_t> labels;
    for (const uint32_t i : places)
      labels.push_back(data.labels[rows.emplace_back(merged_.rows[i])]);
    MatrixBuffer copy(data.features.columns, data.features.is_sparse());
    AppendRows(data.features, rows, copy);
    const SignedRows own = {copy.view(), RowList(merged_.places).first(rows.size()), labels.data(),
                            data.positive, data.bias};
    NearestPoint found =
        FindNearestPoint(own, {.scaling = scaling_, .any_separator = true}, budget);
    separator = std::move(found.separator);
    const auto size = static_cast<double>(found.rows.size());
    budget.Spend(2e4 + 3000 * size + 10 * static_cast<double>(copy.values.size()));
    if (!found.at_origin || found.rows.size() > kMostExactRows) return {};
    budget.Spend(size * size * (1000 + size * size / 4));
    ExactWitness witness;
    for (WeightedRow& row : MakeExactWitness(own, found.rows, budget.job)) {
      witness.rows.push_back(places[row.row]);
      witness.weights.push_back(std::move(row.exact_weight));
    }
    return witness;
  }

  const MergedRows& merged_;
  const Scaling& scaling_;
  Random random_;
};

// Runs `count` searches side by side, each with its share of the work.
std::vector<WitnessTree> RunSearches(
    const MergedRows& merged, size_t count, double work, BoundProgress& progress, Job& job,
    const std::function<WitnessTree(WitnessSearch&, size_t)>& run) {
  const Scaling scaling = ScalingOf(merged, job);
  std::vector<WitnessSearch> searches;
  const double share = work / static_cast<double>(count);
  const auto seed = static_cast<uint64_t>(std::min(progress.work_left, 1e18));
  searches.reserve(count);
  for (size_t k = 0; k < count; ++k)
    searches.emplace_back(merged, scaling, progress.best, share, Random(seed, k), job);
  std::vector<WitnessTree> trees(count);
  job.ForEach(count, job.ThreadsFor(work),
              [&](size_t k, size_t) { trees[k] = run(searches[k], k); });
  for (const WitnessSearch& search : searches) {
    progress.best.Offer(search.best);
    progress.work_left -= share - search.budget.left;
  }
  progress.report();
  return trees;
}

void Adopt(WitnessTree tree, const MergedRows& merged, BoundProgress& progress) {
  progress.bound = std::max(progress.bound, tree.bound);
  if (progress.proof == nullptr || tree.bound <= progress.proof_bound) return;
  size_t bytes = tree.steps.size();
  for (ExactWitness& witness : tree.witnesses) {
    for (uint32_t& row : witness.rows) row = merged.rows[row];
    for (const std::string& weight : witness.weights) bytes += weight.size() + 12;
  }
  if (bytes > kMostProofBytes) return;
  *progress.proof = {.witness_steps = std::move(tree.steps),
                     .witnesses = std::move(tree.witnesses)};
  progress.proof_bound = tree.bound;
}

}  // namespace

void PackWitnesses(const MergedRows& merged, double reserve, BoundProgress& progress, Job& job) {
  // Many rows are shared out among the searches. Few are given to each, in another order.
  const bool are_shared_out = merged.size() >= kSearches * 32 * merged.width();
  const std::vector<uint64_t> costs(merged.costs.begin(), merged.costs.end());
  WitnessTree all;
  for (WitnessTree& tree : RunSearches(merged, kSearches, progress.work_left - reserve, progress,
                                       job, [&](WitnessSearch& search, size_t k) {
                                         std::vector<uint32_t> places;
                                         for (const uint32_t i : merged.places) {
                                           if (!are_shared_out || i % kSearches == k)
                                             places.push_back(i);
                                         }
                                         return search.Pack(places, costs, search.best.cost);
                                       })) {
    if (are_shared_out) {
      all.bound += tree.bound;
      all.Append(std::move(tree));
    } else if (tree.bound > all.bound) {
      all = std::move(tree);
    }
  }
  all.steps += '.';
  Adopt(std::move(all), merged, progress);
}

void BranchOnWitnesses(const MergedRows& merged, BoundProgress& progress, Job& job) {
  const std::vector<uint64_t> costs(merged.costs.begin(), merged.costs.end());
  const WitnessTree first =
      RunSearches(merged, 1, progress.work_left, progress, job,
                  [&](auto& search, size_t) { return search.Pack(merged.places, costs, 1); })[0];
  if (first.witnesses.empty()) return;
  std::vector<std::pair<std::vector<uint64_t>, uint64_t>> cases;
  WitnessSearch::ForEachCase(first.witnesses[0], costs, [&](const auto& own, uint64_t cost) {
    cases.emplace_back(own, cost);
  });
  const uint64_t step = std::max<uint64_t>(1, std::ranges::min(merged.costs));
  while (progress.is_open()) {
    const uint64_t target = progress.bound + step;
    WitnessTree all = {"b", first.witnesses, kNever};
    for (WitnessTree& tree : RunSearches(merged, cases.size(), progress.work_left, progress, job,
                                         [&](WitnessSearch& search, size_t k) {
                                           return search.Prove(cases[k].first, cases[k].second,
                                                               target);
                                         })) {
      all.bound = std::min(all.bound, tree.bound);
      all.Append(std::move(tree));
    }
    if (all.bound <= progress.bound) return;
    Adopt(std::move(all), merged, progress);
  }
}

}  // namespace novikoff
