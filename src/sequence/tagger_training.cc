#include "sequence/tagger_training.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "base/text.h"
#include "novikoff/error.h"
#include "sequence/spans.h"
#include "sequence/tagging.h"
#include "train/order.h"

namespace novikoff {
namespace {

// The start's tags, and then the new ones. The commonest come first, so most features need only the
// first block of weights.
std::vector<std::string> TagsFor(const Sequences& sequences, const Tagger* start) {
  std::vector<std::pair<int64_t, std::string>> counted;
  for (const std::string& name : sequences.tag_names()) counted.emplace_back(0, name);
  for (const int32_t tag : sequences.tags()) --counted[static_cast<size_t>(tag)].first;
  std::ranges::sort(counted);
  std::vector<std::string> tags;
  if (sequences.kind() == TokenKind::kCharacters) tags = {"B", "I", "E", "S"};
  if (start != nullptr) tags = start->tags;
  for (const auto& [count, name] : counted) {
    if (!std::ranges::contains(tags, name)) tags.push_back(name);
  }
  if (tags.size() > kMostTags)
    throw DataError(Code::kOverLimit, fmt::format("there are over {} different tags", kMostTags));
  return tags;
}

class TaggerTraining {
 public:
  TaggerTraining(const Sequences& sequences, const Tagger& tagger, const Tagger* start,
                 const TaggerOptions& options, Job& job)
      : weights_(tagger.tags.size()),
        margin_(static_cast<float>(options.margin)),
        random_(options.seed, kDrawStream),
        transition_lags_((weights_.tags + 1) * (weights_.tags + 1)),
        scores_(kMostLearntTokens * weights_.stride()) {
    if (start != nullptr) StartFrom(*start->weights);
    if (tagger.is_constrained) SpanScheme(tagger.tags).Forbid(weights_);
    std::vector<int32_t> places;
    for (const std::string& name : sequences.tag_names())
      places.push_back(
          static_cast<int32_t>(std::ranges::find(tagger.tags, name) - tagger.tags.begin()));
    for (const int32_t tag : sequences.tags()) gold_.push_back(places[static_cast<size_t>(tag)]);

    Templates templates(tagger.kind, tagger.columns);
    std::vector<uint64_t> keys;
    for (size_t k = 0; k < sequences.size(); ++k) {
      const size_t last = sequences.start(k + 1);
      for (size_t begin = sequences.start(k); begin < last; begin += kMostLearntTokens) {
        job.Poll();
        const size_t end = std::min(last, begin + kMostLearntTokens);
        keys.clear();
        templates.AddKeys(sequences, k, begin, end, keys);
        weights_.features.Insert(keys, tokens_.Add(templates, sequences, begin, end));
        pieces_.push_back({begin, end, begin == sequences.start(k), end == last});
      }
    }
    weights_.Grow(weights_.features.size());
    // Growing bit by bit would break up the huge pages.
    for (Buffer<float>* values : {&weights_.values, &lags_})
      values->reserve(weights_.features.size() * std::min<size_t>(weights_.blocks, 2) * kTagBlock);
  }

  void Run(uint64_t epochs, uint64_t seed, Job& job) {
    std::vector<uint32_t> all(pieces_.size());
    std::iota(all.begin(), all.end(), 0);
    RowOrder order(Order::kShuffle, all, seed, 0);
    for (uint64_t epoch = 0; epoch < epochs; ++epoch) {
      const RowList upcoming = order.Upcoming();
      for (size_t k = 0; k < upcoming.size(); ++k, ++visits_) {
        if (k % 16 == 0)
          job.Report(static_cast<double>(visits_) / static_cast<double>(all.size()) /
                     static_cast<double>(epochs));
        if (k + 1 < upcoming.size()) Prefetch(pieces_[upcoming[k + 1]]);
        Visit(pieces_[upcoming[k]]);
      }
      order.Advance(upcoming.size(), 0);
    }
  }

  // The mean of the weights over all visits, without the features that it rounds to nothing.
  std::shared_ptr<const TagWeights> Mean() {
    FitLags();
    const auto mean = [&, per_visit = 1 / static_cast<float>(visits_)](float weight, float lag) {
      return std::nearbyint((weight - lag * per_visit) / kTagWeightUnit) * kTagWeightUnit;
    };
    for (size_t k = 0; k < lags_.size(); ++k)
      weights_.values[k] = mean(weights_.values[k], lags_[k]);
    const auto result = std::make_shared<TagWeights>(weights_.tags);
    result->CopyFeatures(weights_);
    const size_t ends = weights_.tags + 1;
    for (size_t k = 0; k < ends * ends - 1; ++k) {
      const float weight = weights_.Transition(k / ends, k % ends);
      result->SetTransition(
          k / ends, k % ends,
          weight == TagWeights::kForbidden ? weight : mean(weight, transition_lags_[k]));
    }
    return result;
  }

 private:
  struct Piece {
    size_t begin;
    size_t end;
    bool is_first;
    bool is_last;
  };

  void Prefetch(const Piece& piece) const {
    for (size_t k = tokens_.starts[piece.begin]; k < tokens_.starts[piece.end]; k += 16)
      __builtin_prefetch(&tokens_.features[k], 0, 1);
    __builtin_prefetch(&gold_[piece.begin]);
  }

  void StartFrom(const TagWeights& start) {
    weights_.CopyFeatures(start);
    const auto own = [&](size_t tag) { return tag == start.tags ? weights_.tags : tag; };
    const size_t ends = start.tags + 1;
    for (size_t k = 0; k < ends * ends - 1; ++k) {
      const float weight = start.Transition(k / ends, k % ends);
      weights_.SetTransition(own(k / ends), own(k % ends),
                             weight == TagWeights::kForbidden ? 0 : weight);
    }
  }

  // The best tags are sought with each wrong one raised by the margin. Where they differ from the
  // right ones, the weights move towards those.
  void Visit(const Piece& piece) {
    const size_t count = piece.end - piece.begin;
    const int32_t* gold = &gold_[piece.begin];
    for (size_t t = 0; t < count; ++t) masks_[t] = DropoutMask(random_);
    GetTagKernels().score(weights_.view(), tokens_.view(piece.begin, piece.end, masks_.data()),
                          scores_.data());
    for (size_t t = 0; t < count; ++t)
      scores_[t * weights_.stride() + static_cast<size_t>(gold[t])] -= margin_;
    const size_t outside = weights_.tags;
    size_t right_before = piece.is_first ? outside : static_cast<size_t>(*(gold - 1));
    size_t found_before = right_before;
    weights_.Decode(scores_.data(), count, right_before, piece.is_last, path_.data());

    for (size_t t = 0; t < count + (piece.is_last ? 1 : 0); ++t) {
      const size_t right = t < count ? static_cast<size_t>(gold[t]) : outside;
      const size_t found = t < count ? static_cast<size_t>(path_[t]) : outside;
      if (right != found) MoveFeatures(piece.begin + t, masks_[t], right, found);
      if (right != found || right_before != found_before) {
        MoveTransition(right_before, right, 1);
        MoveTransition(found_before, found, -1);
      }
      right_before = right;
      found_before = found;
    }
  }

  void MoveFeatures(size_t token, uint64_t mask, size_t right, size_t found) {
    const auto earlier = static_cast<float>(visits_);
    const size_t start = tokens_.starts[token];
    const size_t count = tokens_.starts[token + 1] - start;
    FitLags(2 * count * kTagBlock);
    for (size_t base = 0; base < count; base += 64) {
      for (uint64_t left = mask & (UINT64_MAX >> (64 - std::min<size_t>(64, count - base)));
           left != 0; left &= left - 1) {
        const size_t k = start + base + static_cast<size_t>(std::countr_zero(left));
        const float step = tokens_.values.empty() ? 1 : tokens_.values[k];
        const size_t up = weights_.IndexOf(tokens_.features[k], right);
        const size_t down = weights_.IndexOf(tokens_.features[k], found);
        weights_.values[up] += step;
        weights_.values[down] -= step;
        lags_[up] += earlier * step;
        lags_[down] -= earlier * step;
      }
    }
  }

  // A forbidden one stays so, since a step is lost in its rounding.
  void MoveTransition(size_t before, size_t after, float step) {
    weights_.SetTransition(before, after, weights_.Transition(before, after) + step);
    transition_lags_[before * (weights_.tags + 1) + after] += static_cast<float>(visits_) * step;
  }

  // Gives each weight a lag, and as many more as are about to be made.
  void FitLags(size_t more = 0) {
    const size_t before = lags_.size();
    if (more > 0 && before >= weights_.values.size() + more) return;
    lags_.resize(weights_.values.size() + more);
    if (before < lags_.size()) std::fill(lags_.begin() + before, lags_.end(), 0);
  }

  TagWeights weights_;
  float margin_;
  Random random_;
  NumberedTokens tokens_;
  std::vector<int32_t> gold_;
  std::vector<Piece> pieces_;
  uint64_t visits_ = 0;
  // Each update times the visits before it, as in TrainState::lag.
  Buffer<float> lags_;
  std::vector<float> transition_lags_;

  Buffer<float> scores_;
  std::array<uint64_t, kMostLearntTokens> masks_ = {};
  std::array<int32_t, kMostLearntTokens> path_ = {};
};

// BIOES forbids most steps that a model of BIO has learnt, and the other way round.
void RequireOneScheme(const Tagger& start, const Sequences& sequences) {
  const SpanScheme own(sequences.tag_names());
  if (!own.has_spans() || own.has_ends() == SpanScheme(start.tags).has_ends()) return;
  throw DataError(
      fmt::format("the model has the tags {}, and {} are of another scheme; convert them",
                  ListOf(start.tags, 5), ListOf(sequences.tag_names(), 5)));
}

}  // namespace

void RequireWordEnds(const Sequences& sequences, const std::string& name) {
  if (sequences.kind() != TokenKind::kCharacters) return;
  const SpanScheme scheme(sequences.tag_names());
  const auto words =
      std::ranges::count_if(sequences.tags(), [&](int32_t tag) { return scheme.EndsSpan(tag); });
  if (static_cast<size_t>(words) > sequences.size()) return;
  throw DataError(Code::kBadFile,
                  name + " has no blanks between its words, so it cannot show where they end",
                  {name});
}

uint64_t EpochsFor(const TaggerOptions& options, size_t tokens) {
  return options.epochs.value_or(
      std::clamp<uint64_t>(1'600'000 / std::max<size_t>(tokens, 1), 8, 40));
}

Tagger TrainTagger(const Sequences& sequences, const TaggerOptions& options, const Context& context,
                   const Tagger* start) {
  if (options.epochs == 0 || !(options.margin >= 0 && options.margin <= 1e6))
    throw OptionError("a tagger needs 1 or more epochs, and a margin from 0 to 1e6");
  if (sequences.tokens() == 0) throw DataError("there are no tokens to learn from");
  RequireTags(sequences);
  if (start != nullptr) RequireFit(*start, sequences);
  Tagger tagger = start != nullptr ? *start : Tagger{.kind = sequences.kind()};
  if (tagger.kind != TokenKind::kFeatures) tagger.columns = sequences.cell_count(0);
  tagger.tags = TagsFor(sequences, start);
  const bool is_kept = tagger.kind == TokenKind::kCharacters || tagger.is_constrained ||
                       KeepToScheme(sequences, SpanScheme(sequences.tag_names()));
  const SpanScheme scheme(tagger.tags);
  tagger.is_constrained = is_kept && scheme.has_spans();
  if (start != nullptr && start->is_constrained && tagger.kind != TokenKind::kCharacters)
    RequireOneScheme(*start, sequences);
  if (start == nullptr) RequireWordEnds(sequences, "the text");

  Job job(context);
  if (scheme.has_spans() && !scheme.strays().empty()) {
    job.Note(Code::kAdvice,
             fmt::format("the tags mark spans, but for {}, which count as outside any; "
                         "correct them if they are slips or a header",
                         ListOf(scheme.strays())));
  }
  TaggerTraining training(sequences, tagger, start, options, job);
  training.Run(EpochsFor(options, sequences.tokens()), options.seed, job);
  tagger.weights = training.Mean();
  return tagger;
}

TagEvaluation CrossValidate(const Sequences& sequences, uint32_t folds,
                            const TaggerOptions& options, const Context& context) {
  if (folds < 2 || folds > sequences.size()) {
    throw DataError(
        fmt::format("{} needs from 2 folds to as many as there are sequences, which is {}",
                    Mention(Option::kCv), sequences.size()));
  }
  Job job(context);
  job.Begin("Cross-validating");
  std::vector<TagEvaluation> results(folds);
  job.ForEach(folds, job.ThreadsFor(1e4 * static_cast<double>(sequences.tokens())),
              [&](size_t fold, size_t) {
                job.Report(static_cast<double>(fold) / folds);
                // A fold is one stretch, since the sentences of a document share their words.
                Sequences kept(sequences.kind());
                Sequences held_out(sequences.kind());
                for (size_t k = 0; k < sequences.size(); ++k)
                  (k * folds / sequences.size() == fold ? held_out : kept).Add(sequences, k);
                results[fold] =
                    Evaluate(TrainTagger(kept, options, job.Nested()), held_out, job.Nested());
              });
  for (size_t fold = 1; fold < folds; ++fold) results[0].Merge(results[fold]);
  return results[0];
}

}  // namespace novikoff
