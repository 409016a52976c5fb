// The update rule: given a row's scores, which planes move, and how far.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/decision.h"
#include "train/problem.h"

namespace novikoff {

// Adds size * row to a plane.
struct Step {
  size_t plane;
  double size;
};
using Steps = std::vector<Step>;

// What a form works out for a row only when it is asked to.
class SlowScores {
 public:
  // The true sign of a difference of scores.
  virtual int operator()(const Difference& difference) const = 0;
  virtual double Score(size_t plane) const = 0;

 protected:
  ~SlowScores() = default;
};

template <class SignOfDifference, class ScoreOfPlane>
class SlowScoresFrom final : public SlowScores {
 public:
  SlowScoresFrom(SignOfDifference sign, ScoreOfPlane score) : sign_(sign), score_(score) {}
  int operator()(const Difference& difference) const override { return sign_(difference); }
  double Score(size_t plane) const override { return score_(plane); }

 private:
  SignOfDifference sign_;
  ScoreOfPlane score_;
};

// One row's scores. Neither their signs nor Score depend on the machine, so no rule's steps do.
class RowScores : public RoundedScores<SlowScores> {
 public:
  using RoundedScores::RoundedScores;
  double Score(size_t plane) const { return bound_ == 0 ? scores_[plane] : settle_.Score(plane); }
};

class Rule {
 public:
  // What the fast paths may assume. A rule that promises neither sees every row, one at a time.
  struct Promises {
    // A row whose true class leads by more than the margin gets no step, so it can be passed over.
    bool only_mistakes = false;
    // Also, every step is Plan::step or its negative, so a scan can make the updates by itself.
    bool constant_step = false;
  };

  explicit Rule(Promises promises) : promises_(promises) {}
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
  virtual ~Rule() = default;

  const Promises& promises() const { return promises_; }

  // Appends the row's steps for the `active` planes, if it has any.
  virtual void Judge(size_t row, std::span<const size_t> active, const RowScores& scores,
                     Steps& steps) const = 0;
  // The row comes soon. A rule that keeps something for each row can fetch it meanwhile.
  virtual void Expect(size_t /*row*/) const {}

 private:
  Promises promises_;
};

// The problem must outlive the rule.
std::unique_ptr<Rule> MakeRule(const Problem& problem);
// It leaves out the steps of the classes whose probability is under `negligible`.
std::unique_ptr<Rule> MakeSoftRule(const Targets& targets, double negligible);

}  // namespace novikoff
