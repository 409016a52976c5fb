#include "pipeline/history.h"

#include <algorithm>
#include <array>

#include "train/plan/presets.h"

namespace novikoff {
namespace {

// A trace leaves out vectors that would take it past about this many numbers.
constexpr size_t kMostTraceNumbers = 20'000'000;

// Once the frames hold this many numbers, drawing more would take longer than a moment.
constexpr double kMostRecordedValues = 2e6;
constexpr size_t kSmallRows = 20'000;

size_t ValueCount(const Model& model) {
  return VisitPredictor(
      model, [](const LinearModel& linear) { return linear.weights.size(); },
      [&](const KernelModel& expansion) {
        return expansion.support_rows.size() * (model.feature_count + 24);
      },
      [](const ScorecardModel& card) { return card.points.size(); },
      [](const NetworkModel& network) { return network.layers[0].weights.size(); });
}

class FrameRecorder {
 public:
  FrameRecorder(const Dataset& data, const TrainOptions& options, std::vector<Frame>& frames)
      : data_(data), options_(options), frames_(frames) {
    const size_t planes = PlaneCount(data.class_count);
    before_ = options.init.value_or(LinearModel{std::vector<double>(planes * data.features.columns),
                                                std::vector<double>(planes)});
  }

  uint64_t operator()(const Update& update) {
    const bool is_linear = options_.kernel == KernelType::kLinear;
    Model current = update.current();
    const LinearModel before =
        std::exchange(before_, is_linear ? *current.linear() : LinearModel());
    if (update.number < next_frame_) return next_frame_;

    Frame& frame = frames_.emplace_back(
        Frame{update.number, update.epoch, update.row, before, std::move(current)});
    const KeeperKind keeper = PresetOf(options_.algorithm).keeper;
    if (keeper == KeeperKind::kPocket || (keeper == KeeperKind::kAveraged && is_linear))
      frame.kept = update.kept();
    if (data_.features.rows <= 12 && data_.class_count == 2) frame.alpha = update.alpha();
    recorded_values_ += static_cast<double>(ValueCount(frame.after));

    const bool is_cheap = is_linear && data_.features.rows <= kSmallRows && data_.class_count <= 4;
    const uint64_t number = update.number;
    const uint64_t gap = number < (is_cheap ? 200 : 40) ? 1 : number / (is_cheap ? 12 : 4);
    next_frame_ = recorded_values_ > kMostRecordedValues ? 4 * number : number + gap;
    // The update before the next frame gives the weights that it starts from.
    return is_linear ? std::max(number + 1, next_frame_ - 1) : next_frame_;
  }

 private:
  const Dataset& data_;
  const TrainOptions& options_;
  std::vector<Frame>& frames_;
  uint64_t next_frame_ = 1;
  // The weights before the next frame's update.
  LinearModel before_;
  double recorded_values_ = 0;
};

}  // namespace

Tracer RecordFrames(const Dataset& data, const TrainOptions& options, std::vector<Frame>& frames) {
  return FrameRecorder(data, options, frames);
}

Tracer RecordTrace(const Dataset& data, const RunOptions& options, int threads,
                   std::vector<TraceStep>& trace) {
  return [&, threads](const Update& update) -> uint64_t {
    const size_t planes = PlaneCount(data.class_count);
    const auto is_small = [&](size_t size) {
      return planes * size * options.trace_limit <= kMostTraceNumbers;
    };
    const bool is_pocket = PresetOf(options.train.algorithm).keeper == KeeperKind::kPocket;
    TraceStep& step = trace.emplace_back(
        TraceStep{update.number, update.epoch, update.row, data.labels[update.row]});
    if (is_small(data.features.rows)) step.alpha = update.alpha();
    if (options.train.kernel == KernelType::kLinear && is_small(data.features.columns))
      step.planes = *update.current().linear();
    if (is_pocket) {
      step.errors = Evaluate(update.current(), data, {.threads = threads}).errors;
      step.pocket_errors = Evaluate(update.kept(), data, {.threads = threads}).errors;
    }
    return update.number < options.trace_limit ? update.number + 1 : 0;
  };
}

Tracer BothTracers(const Tracer& first, const Tracer& second) {
  if (!first || !second) return first ? first : second;
  return [=, next = std::array<uint64_t, 2>{1, 1}](const Update& update) mutable {
    if (next[0] == update.number) next[0] = first(update);
    if (next[1] == update.number) next[1] = second(update);
    // Zero means never, and wraps around to the largest number.
    return std::min(next[0] - 1, next[1] - 1) + 1;
  };
}

}  // namespace novikoff
