#include "lower_bound/box_search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace novikoff {
namespace {

// The halvings from one frame to the next.
constexpr size_t kTurns = 6;
// Below this half-width, the rounding of the slopes hides what another halving would show.
constexpr int kDeepestLevel = 21;
constexpr size_t kMostStalledFrames = 8;

// The axis that a face's j-th free coordinate belongs to.
size_t AxisOf(size_t face, size_t j) { return j + (j >= face / 2 ? 1 : 0); }

// Whether these rows, to within their rounding, leave some direction free.
bool SeemsOfLowerRank(const Arrangement& arrangement, const BoxRows& rows) {
  const size_t rank = arrangement.rank();
  std::array<std::array<double, kMostBoxAxes>, kMostBoxAxes> units;
  size_t found = 0;
  // Rows that stand well apart go first, since a short remainder would magnify its rounding.
  constexpr std::array kLeastLengths = {0x1p25, 0x1p19, 0x1p13};
  for (size_t i = 0; i < kLeastLengths.size() * rows.count && found < rank; ++i) {
    const auto number = static_cast<size_t>(rows.line(BoxRows::kNumbers)[i % rows.count]);
    const std::span rest(units[found].data(), rank);
    for (size_t k = 0; k < rank; ++k)
      rest[k] = arrangement.slopes[k * arrangement.places.size() + number];
    const auto dot = [&](size_t j) {
      return std::inner_product(rest.begin(), rest.end(), units[j].begin(), 0.0);
    };
    for (size_t j = 0; j < found; ++j) {
      const double share = dot(j);
      for (size_t k = 0; k < rank; ++k) rest[k] -= share * units[j][k];
    }
    const double length = std::sqrt(dot(found));
    if (length < kLeastLengths[i / rows.count]) continue;
    for (double& value : rest) value /= length;
    ++found;
  }
  return found < rank;
}

}  // namespace

Arrangement::Arrangement(const MergedRows& all, std::vector<uint32_t> own_places, Axes own_axes,
                         Job& job)
    : merged(all),
      places(std::move(own_places)),
      axes(std::move(own_axes)),
      slopes(places.size() * rank()),
      origin{.plane = PlaneAt(merged, {}, {})} {
  job.ForRanges(places.size(), static_cast<double>(8 * rank() * merged.width()),
                [&](size_t begin, size_t end) {
                  std::vector<double> leads(rank());
                  for (size_t i = begin; i < end; ++i) {
                    Project(merged, places[i], axes, leads.data());
                    for (size_t k = 0; k < rank(); ++k)
                      slopes[k * places.size() + i] =
                          static_cast<int32_t>(std::lround(leads[k] * 0x1p29));
                  }
                });
  origin.cost = 0;
  for (const uint32_t i : places) origin.cost += merged.is_lenient[i] != 0 ? 0 : merged.costs[i];
}

BoxSearch::BoxSearch(const Arrangement& rows, uint64_t target, Incumbent best, Shared& shared)
    : rows_(rows), shared_(shared), target_(std::min(target, best.cost)), best_(std::move(best)) {}

// After its rows come two lines of tops for each turn.
BoxSearch::Frame& BoxSearch::MakeFrame(size_t depth, size_t count) {
  Frame& frame = depth < frames_.size() ? frames_[depth] : frames_.emplace_back();
  const size_t stride = RoundUp(count, BoxRows::kPadding) + BoxRows::kPadding;
  frame.storage.clear();
  frame.storage.resize((BoxRows::kSlopes + rows_.rank() + 2 * kTurns) * stride);
  frame.rows = {frame.storage.data(), stride, rows_.rank() - 1, count};
  return frame;
}

void BoxSearch::Run(const Box& box, BoxSteps& steps) {
  box_ = box;
  steps_ = &steps;
  const size_t count = rows_.places.size();
  shared_.work += static_cast<double>(2 * count * rows_.rank());
  deadline_ = shared_.work + box.allowance;

  Frame& frame = MakeFrame(0, count);
  const BoxRows& rows = frame.rows;
  const int64_t side = box.face % 2 == 0 ? -1 : 1;
  const int32_t* heights = &rows_.slopes[box.face / 2 * count];
  for (size_t j = 0; j < rows.axes; ++j)
    std::copy_n(&rows_.slopes[AxisOf(box.face, j) * count], count, rows.line(BoxRows::kSlopes + j));
  uint64_t sure = 0;
  for (size_t i = 0; i < count; ++i) {
    int64_t reach = 0;
    for (size_t j = 0; j < rows.axes; ++j) {
      const int64_t slope = rows.line(BoxRows::kSlopes + j)[i];
      reach += slope * box.centre[j] + (std::abs(slope) << (Box::kWidthBits - box.levels[j]));
    }
    // The shift and each slope's rounding can each have lost 1.
    const int64_t top = side * heights[i] + (reach >> Box::kWidthBits) + 1 + std::ssize(rows_.axes);
    const uint32_t cost = rows_.merged.costs[rows_.places[i]];
    rows.line(BoxRows::kTops)[i] = static_cast<int32_t>(top);
    rows.line(BoxRows::kCosts)[i] = static_cast<int32_t>(cost);
    rows.line(BoxRows::kNumbers)[i] = static_cast<int32_t>(i);
    sure += top < 0 ? cost : 0;
  }
  rows.Pad();
  frame.stalled = 0;
  sure >= target_ ? Close(sure) : Narrow(1, rows.line(BoxRows::kTops), sure);
}

void BoxSearch::Narrow(size_t depth, const int32_t* tops, uint64_t sure) {
  if (shared_.work > deadline_) return PutOff(box_.allowance);
  shared_.job.Poll();
  const Frame& outer = frames_[depth - 1];
  Frame& frame = MakeFrame(depth, outer.rows.count);
  const uint64_t at_centre = sure + kernels_.narrow(outer.rows, tops, box_.levels.data(),
                                                    frame.rows, frame.steepness.data());
  shared_.work += 200 + static_cast<double>(outer.rows.count * (rows_.rank() + 3)) / 8;
  const size_t count = frame.rows.count;
  frame.sure = sure;
  frame.stalled = count == outer.rows.count ? outer.stalled + 1 : 0;
  if (at_centre < best_.cost) Try(CentrePlane());
  if (sure >= target_) return Close(sure);

  const bool is_last_chance =
      count == 0 || frame.rows.axes == 0 || box_.levels[AxisToHalve(frame)] >= kDeepestLevel;
  // The smaller problem is costly, so it waits until halving decides no more rows.
  const bool is_stalled = frame.stalled > 0 && SeemsOfLowerRank(rows_, frame.rows);
  if ((is_last_chance || is_stalled) &&
      CloseByOwnRows(frame, is_last_chance || frame.stalled >= kMostStalledFrames))
    return;
  is_last_chance ? Close(sure) : Halve(depth, 0, frame.rows.line(BoxRows::kTops), sure);
}

// The one along which the rows' leads vary the most.
size_t BoxSearch::AxisToHalve(const Frame& frame) const {
  uint64_t best = 0;
  for (size_t j = 0; j < frame.rows.axes; ++j) {
    const uint64_t spread = (uint64_t{frame.steepness[j]} + 1)
                            << (Box::kWidthBits - box_.levels[j]);
    best = std::max(best, spread * kMostBoxAxes + j);
  }
  return best % kMostBoxAxes;
}

void BoxSearch::Halve(size_t depth, size_t turn, const int32_t* tops, uint64_t sure) {
  const Frame& frame = frames_[depth];
  const BoxRows& rows = frame.rows;
  const size_t axis = AxisToHalve(frame);
  const int level = box_.levels[axis];
  if (turn == kTurns || level >= kDeepestLevel) return Narrow(depth + 1, tops, sure);

  int32_t* halves = rows.line(BoxRows::kSlopes + rows.axes + 2 * turn);
  const HalfCosts costs = kernels_.halve(rows, tops, axis, level, halves, halves + rows.stride);
  shared_.work += 50 + static_cast<double>(rows.count) / 8;
  if (shared_.keeps_proof) steps_->text += static_cast<char>('a' + AxisOf(box_.face, axis));
  const int32_t centre = box_.centre[axis];
  const int32_t quarter = 1 << (Box::kWidthBits - 1 - level);
  ++box_.levels[axis];
  for (const bool is_high : {false, true}) {
    const uint64_t own = frame.sure + (is_high ? costs.high : costs.low);
    box_.centre[axis] = is_high ? centre + quarter : centre - quarter;
    own >= target_ ? Close(own) : Halve(depth, turn + 1, halves + (is_high ? rows.stride : 0), own);
  }
  box_.centre[axis] = centre;
  --box_.levels[axis];
}

// The errors in the box are at least the sure ones, plus the fewest that the undecided rows have
// anywhere. Returns whether the box is dealt with.
bool BoxSearch::CloseByOwnRows(const Frame& frame, bool is_last_chance) {
  std::vector<uint32_t> places;
  for (const int32_t i : std::span(frame.rows.line(BoxRows::kNumbers), frame.rows.count))
    places.push_back(rows_.places[static_cast<size_t>(i)]);
  const uint64_t sure = frame.sure - (is_last_chance ? AddNearRows(places) : 0);
  if (places.size() == rows_.places.size()) return false;
  const std::shared_ptr<const Solved> solved = Solve(std::move(places), target_ - sure);
  if (!solved) {
    PutOff(4 * box_.allowance);
    return true;
  }
  if (solved->best.cost < best_.cost - sure) TryBeside(*solved);
  const uint64_t errors = sure + solved->bound;
  if (errors < target_ && !is_last_chance) return false;
  const bool is_used = errors > frame.sure;
  if (shared_.keeps_proof && is_used) steps_->uses.push_back(solved);
  Close(std::max(errors, frame.sure), is_used ? '*' : '.');
  return true;
}

// Many planes may meet just outside the box, too near for halving to show it. This adds the decided
// rows that pass so near, and returns the cost of the wrong ones among them.
uint64_t BoxSearch::AddNearRows(std::vector<uint32_t>& places) const {
  const std::vector<double> centre = Centre();
  const size_t count = rows_.places.size();
  std::vector<uint32_t> all;
  uint64_t cost = 0;
  for (size_t i = 0; i < count; ++i) {
    double lead = 0;
    for (size_t k = 0; k < centre.size(); ++k) lead += centre[k] * rows_.slopes[k * count + i];
    const bool is_undecided = std::ranges::binary_search(places, rows_.places[i]);
    if (!is_undecided && std::abs(lead) > 0x1p13) continue;
    all.push_back(rows_.places[i]);
    cost += !is_undecided && lead < 0 ? rows_.merged.costs[rows_.places[i]] : 0;
  }
  if (all.size() == count) return 0;
  places = std::move(all);
  return cost;
}

// Returns null if that takes more than the allowance.
std::shared_ptr<const Solved> BoxSearch::Solve(std::vector<uint32_t> places, uint64_t target) {
  for (const SolvedRows* table : {&std::as_const(shared_.found), &shared_.known}) {
    const auto entry = table->find(places);
    if (entry != table->end() && (entry->second->is_final || entry->second->bound >= target))
      return entry->second;
  }
  const MergedRows& merged = rows_.merged;
  const double deadline = shared_.work + box_.allowance;
  shared_.work += static_cast<double>(merged.width() *
                                      (500 * places.size() + 1000 * rows_.rank() * rows_.rank()));
  const Arrangement own(merged, places, ChooseAxes(merged, places, {}, shared_.job), shared_.job);
  const auto solved = std::make_shared<Solved>(Solved{places, own.axes});
  BoxSearch search(own, target, own.origin, shared_);
  for (size_t face = 0; face < 2 * own.rank(); ++face) {
    search.Run({.face = face, .allowance = deadline - shared_.work},
               *solved->faces.emplace_back(std::make_shared<BoxSteps>()));
    if (!search.put_off().empty()) return nullptr;
  }
  solved->bound = std::min(search.bound(), own.origin.cost);
  solved->is_final = solved->bound < target;
  solved->best = search.best();
  return shared_.found[std::move(places)] = solved;
}

std::vector<double> BoxSearch::Centre() const {
  std::vector<double> coordinates(rows_.rank(), box_.face % 2 == 0 ? -1 : 1);
  for (size_t j = 0; j + 1 < rows_.rank(); ++j)
    coordinates[AxisOf(box_.face, j)] = std::ldexp(box_.centre[j], -Box::kWidthBits);
  return coordinates;
}

void BoxSearch::Try(std::vector<double> plane) {
  if (plane.empty()) return;
  shared_.work += static_cast<double>(3 * rows_.places.size() * plane.size());
  const uint64_t cost = rows_.merged.CostOf(plane, rows_.places);
  best_.Offer({cost, std::move(plane)});
  target_ = std::min(target_, best_.cost);
}

// Looks for a hyperplane that decides the undecided rows as `solved` does, and the rest as the box.
void BoxSearch::TryBeside(const Solved& solved) {
  const std::vector<double> centre = CentrePlane();
  if (!std::ranges::all_of(centre, [](double value) { return std::isfinite(value); })) return;
  std::vector<uint32_t> right;
  for (const uint32_t i : rows_.places) {
    const bool is_undecided = std::ranges::binary_search(solved.places, i);
    if (rows_.merged.IsRight(i, is_undecided ? solved.best.plane : centre)) right.push_back(i);
  }
  Try(FindPlaneFor(rows_.merged, std::move(right), rows_.axes, shared_.work, shared_.job));
}

// A box that falls short of the target lowers it, since no more can now be proved.
void BoxSearch::Close(uint64_t errors, char step) {
  bound_ = std::min(bound_, errors);
  target_ = std::min(target_, errors);
  if (shared_.keeps_proof) steps_->text += step;
}

void BoxSearch::PutOff(double allowance) {
  put_off_.emplace_back(box_).allowance = allowance;
  if (shared_.keeps_proof) steps_->text += '?';
  steps_->later.push_back(std::make_shared<BoxSteps>());
}

}  // namespace novikoff
