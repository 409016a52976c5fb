// Branch and bound over boxes of hyperplanes.
//
// A hyperplane's errors depend only on its direction, so the faces of a cube around the origin have
// them all. A box on a face is halved until the rows that are wrong all over it reach a target.
//
// Where many rows' planes meet, no box ever gets there. But those rows have a lower rank, so the
// fewest errors among them alone is a smaller problem, which the same search solves.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "lower_bound/axes.h"
#include "simd/box_kernels.h"

namespace novikoff {

// Some of the rows, in the coordinates of their own axes.
struct Arrangement {
  Arrangement(const MergedRows& all, std::vector<uint32_t> own_places, Axes own_axes, Job& job);

  size_t rank() const { return axes.size(); }

  const MergedRows& merged;
  std::vector<uint32_t> places;
  Axes axes;
  // For each axis, each row's slope. A row's sizes add up to 2^29, and each is off by less than 1.
  Buffer<int32_t> slopes;
  // The hyperplane of zeros, which no face has.
  Incumbent origin;
};

struct Box {
  static constexpr int kWidthBits = 24;

  // It lies where coordinate face / 2 is -1, for an even face, or +1.
  size_t face = 0;
  // For each other axis, its half-width is 2^-level, and its centre is in units of 2^-kWidthBits.
  std::array<uint8_t, kMostBoxAxes> levels = {};
  std::array<int32_t, kMostBoxAxes> centre = {};
  // The work after which a search puts the rest off.
  double allowance = 0;
};

struct Solved;

// What was done to a box, depth first: a letter halves it along that axis, and '.' closes it. '*'
// closes it with the next of `uses`, and '?' stands for the next of `later`.
struct BoxSteps {
  std::string text;
  std::vector<std::shared_ptr<const Solved>> uses;
  std::vector<std::shared_ptr<BoxSteps>> later;
};

// A bound on the errors among some rows, with its proof if proofs are kept.
struct Solved {
  std::vector<uint32_t> places;
  Axes axes;
  std::vector<std::shared_ptr<BoxSteps>> faces;
  uint64_t bound = 0;
  // The search fell short of its target, so a higher one would gain nothing.
  bool is_final = false;
  Incumbent best;
};

using SolvedRows = std::map<std::vector<uint32_t>, std::shared_ptr<const Solved>>;

class BoxSearch {
 public:
  // What a search shares with those of its smaller problems.
  struct Shared {
    Job& job;
    bool keeps_proof;
    // It reads the first and adds to the second, so searches can run side by side.
    const SolvedRows& known;
    SolvedRows found = {};
    double work = 0;
  };

  BoxSearch(const Arrangement& rows, uint64_t target, Incumbent best, Shared& shared);

  void Run(const Box& box, BoxSteps& steps);

  // The fewest errors that were proved of any closed box.
  uint64_t bound() const { return bound_; }
  const Incumbent& best() const { return best_; }
  // The boxes that were put off, in the order of BoxSteps::later.
  const std::vector<Box>& put_off() const { return put_off_; }

 private:
  // The rows that were undecided when last sorted out, which is only every few halvings.
  struct Frame {
    Buffer<int32_t> storage;
    BoxRows rows;
    // The cost of the rows that were surely wrong by then.
    uint64_t sure = 0;
    std::array<uint32_t, kMostBoxAxes> steepness = {};
    // For how many frames no row has been decided.
    size_t stalled = 0;
  };

  Frame& MakeFrame(size_t depth, size_t count);
  void Narrow(size_t depth, const int32_t* tops, uint64_t sure);
  void Halve(size_t depth, size_t turn, const int32_t* tops, uint64_t sure);
  size_t AxisToHalve(const Frame& frame) const;
  bool CloseByOwnRows(const Frame& frame, bool is_last_chance);
  uint64_t AddNearRows(std::vector<uint32_t>& places) const;
  std::shared_ptr<const Solved> Solve(std::vector<uint32_t> places, uint64_t target);

  std::vector<double> Centre() const;
  std::vector<double> CentrePlane() const { return PlaneAt(rows_.merged, rows_.axes, Centre()); }
  void Try(std::vector<double> plane);
  void TryBeside(const Solved& solved);
  void Close(uint64_t errors, char step = '.');
  void PutOff(double allowance);

  const Arrangement& rows_;
  const BoxKernels& kernels_ = GetBoxKernels();
  Shared& shared_;
  uint64_t target_;
  uint64_t bound_ = UINT64_MAX;
  Incumbent best_;
  Box box_;
  BoxSteps* steps_ = nullptr;
  double deadline_ = 0;
  std::vector<Box> put_off_;
  std::deque<Frame> frames_;
};

}  // namespace novikoff
