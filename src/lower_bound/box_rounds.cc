#include "lower_bound/box_rounds.h"

#include <algorithm>

#include "base/portable_math.h"

namespace novikoff {
namespace {

constexpr size_t kMostTasks = 512;
constexpr size_t kMostKnownSets = 100'000;

// Lists a proof and those that it uses, each once and after its own.
class ProofWriter {
 public:
  explicit ProofWriter(const MergedRows& merged) : merged_(merged) {}

  size_t Add(const Solved& solved) {
    if (const auto entry = numbers_.find(&solved); entry != numbers_.end()) return entry->second;
    BoxProof proof = {.axes = solved.axes};
    for (const uint32_t place : solved.places) proof.rows.push_back(merged_.rows[place]);
    std::ranges::sort(proof.rows);
    for (const auto& face : solved.faces) Write(*face, proof.faces.emplace_back());
    bytes += 8 * proof.rows.size() + 24 * proof.axes.size() * merged_.width();
    for (const std::string& face : proof.faces) bytes += face.size();
    proofs.push_back(std::move(proof));
    return numbers_[&solved] = proofs.size() - 1;
  }

  std::vector<BoxProof> proofs;
  size_t bytes = 0;

 private:
  void Write(const BoxSteps& steps, std::string& text) {
    auto use = steps.uses.begin();
    auto later = steps.later.begin();
    for (const char step : steps.text) {
      if (step == '?') {
        Write(**later++, text);
      } else {
        step == '*' ? text += "(" + std::to_string(Add(**use++)) + ")" : text += step;
      }
    }
  }

  const MergedRows& merged_;
  std::map<const Solved*, size_t> numbers_;
};

// One box's search, which any thread may make.
struct Task {
  Box box;
  std::shared_ptr<BoxSteps> steps;
  uint64_t bound = 0;
  Incumbent best = {};
  std::vector<Box> put_off = {};
  SolvedRows found = {};
  double work = 0;
};

}  // namespace

BoxRounds::BoxRounds(const MergedRows& merged, Axes axes, Job& job)
    : job_(job), rows_(merged, merged.places, std::move(axes), job) {}

// The logarithm of the work is about linear in the target, so two rounds foretell the next.
uint64_t BoxRounds::NextTarget(double work_left, uint64_t best) const {
  const auto gap = static_cast<double>(best - last_.bound);
  const auto last_step = static_cast<double>(last_.bound - before_.bound);
  double step = std::max(gap / 16, 2 * last_step);
  if (before_.work > 0 && last_.work > 1.2 * before_.work) {
    const double per_log = last_step / Log(last_.work / before_.work);
    const double room = 0.7 * work_left / last_.work;
    if (room < 1) return 0;
    // Near the best it grows faster than that, so a long last step needs room to spare.
    const double caution = 1 + 40 * gap / static_cast<double>(best);
    const bool can_finish =
        gap <= std::min(3 * last_step, per_log * Log(std::min(room / caution, 12.0)));
    const double growth = room < 8 ? room : std::min(5.0, std::sqrt(room));
    step = can_finish ? gap : std::min({2 * last_step, gap / 2, 0.8 * per_log * Log(growth)});
  }
  return last_.bound + static_cast<uint64_t>(std::clamp(step, 1.0, gap));
}

// The tasks of a batch all start from what was known before it, and their results are taken in
// order. So nothing depends on the threads.
std::optional<Solved> BoxRounds::Search(uint64_t target, double reserve, BoundProgress& progress) {
  const double allowance = std::max(1e7, 200.0 * static_cast<double>(rows_.slopes.size()));
  Solved solved = {.axes = rows_.axes, .bound = rows_.origin.cost};
  std::vector<Task> pending;
  pending.reserve(2 * rows_.rank());
  for (size_t face = 0; face < 2 * rows_.rank(); ++face)
    pending.push_back({{.face = face, .allowance = allowance},
                       solved.faces.emplace_back(std::make_shared<BoxSteps>())});
  size_t steps = 0;
  while (!pending.empty()) {
    if (progress.work_left <= reserve) return std::nullopt;
    std::vector<Task> batch;
    for (double room = progress.work_left - reserve;
         !pending.empty() && batch.size() < kMostTasks && (room > 0 || batch.size() < 2);
         pending.pop_back())
      room -= batch.emplace_back(std::move(pending.back())).box.allowance;
    const bool keeps_proof = progress.proof != nullptr && !solved.faces.empty();
    job_.ForEach(batch.size(), job_.ThreadsFor(4 * last_.work), [&](size_t k, size_t) {
      Task& task = batch[k];
      BoxSearch::Shared shared = {job_, progress.proof != nullptr, known_};
      BoxSearch search(rows_, std::min(target, solved.bound), progress.best, shared);
      search.Run(task.box, *task.steps);
      task = {task.box,      task.steps,       search.bound(),
              search.best(), search.put_off(), std::move(shared.found),
              shared.work};
    });
    if (known_.size() > kMostKnownSets) known_.clear();
    for (Task& task : batch) {
      solved.bound = std::min(solved.bound, task.bound);
      progress.best.Offer(task.best);
      progress.work_left -= task.work;
      for (auto& [places, found] : task.found) known_[places] = found;
      for (size_t k = 0; k < task.put_off.size(); ++k)
        pending.push_back({task.put_off[k], task.steps->later[k]});
      steps += task.steps->text.size();
      if (!keeps_proof) *task.steps = {};
    }
    if (steps > kMostProofBytes) solved.faces.clear();
    progress.report();
  }
  return solved;
}

void BoxRounds::Run(double reserve, BoundProgress& progress) {
  progress.best.Offer(rows_.origin);
  while (progress.is_open() && !is_stuck_) {
    const uint64_t best = progress.best.cost;
    const uint64_t target = NextTarget(progress.work_left - reserve, best);
    const double work_before = progress.work_left;
    const std::optional<Solved> solved =
        target > 0 ? Search(target, reserve, progress) : std::nullopt;
    if (!solved) return;
    // Some hyperplane has fewer errors, but doubles cannot hold it; or a box could not be resolved.
    is_stuck_ = solved->bound < std::min(target, progress.best.cost) && progress.best.cost == best;
    if (solved->bound > last_.bound)
      before_ = std::exchange(last_, {solved->bound, work_before - progress.work_left});
    progress.bound = std::max(progress.bound, solved->bound);
    if (progress.proof == nullptr || solved->faces.empty() || solved->bound <= progress.proof_bound)
      continue;
    ProofWriter writer(rows_.merged);
    writer.Add(*solved);
    if (writer.bytes > kMostProofBytes) continue;
    *progress.proof = {.boxes = std::move(writer.proofs)};
    progress.proof_bound = solved->bound;
  }
}

}  // namespace novikoff
