// Using a trained tagger on sequences in memory.
#include "sequence/tagging.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "novikoff/error.h"
#include "sequence/spans.h"

namespace novikoff {
namespace {

// A longer sequence is decoded in pieces, so that memory stays small and the sums exact. Each piece
// looks some way into the next.
constexpr size_t kMostDecodedTokens = 1024;
constexpr size_t kOverlap = 64;

class Decoder {
 public:
  Decoder(const Tagger& tagger, const Sequences& sequences)
      : weights_(*tagger.weights), sequences_(sequences), templates_(tagger.kind, tagger.columns) {}

  const Templates& templates() const { return templates_; }

  const NumberedTokens& Number(size_t sequence, size_t begin, size_t end) {
    keys_.clear();
    tokens_.starts.resize(1);
    tokens_.values.clear();
    templates_.AddKeys(sequences_, sequence, begin, end, keys_);
    weights_.features.Find(keys_, tokens_.Add(templates_, sequences_, begin, end));
    return tokens_;
  }

  void Tag(size_t sequence, int32_t* path) {
    const size_t first = sequences_.start(sequence);
    const size_t last = sequences_.start(sequence + 1);
    for (size_t begin = first, end = first; end < last; begin = end - kOverlap) {
      end = std::min(last, begin + kMostDecodedTokens);
      scores_.resize((end - begin) * weights_.stride());
      GetTagKernels().score(weights_.view(), Number(sequence, begin, end).view(0, end - begin),
                            scores_.data());
      int32_t* own = path + (begin - first);
      weights_.Decode(scores_.data(), end - begin,
                      begin == first ? weights_.tags : static_cast<size_t>(*(own - 1)), end == last,
                      own);
    }
  }

 private:
  const TagWeights& weights_;
  const Sequences& sequences_;
  Templates templates_;
  std::vector<uint64_t> keys_;
  NumberedTokens tokens_;
  Buffer<float> scores_;
};

}  // namespace

void RequireTags(const Sequences& sequences) {
  if (sequences.tags().size() != sequences.tokens() ||
      sequences.start(sequences.size()) != sequences.tokens())
    throw DataError("every token needs a tag, and must be in a sequence");
}

void RequireFit(const Tagger& tagger, const Sequences& sequences) {
  if (sequences.tokens() == 0) return;
  constexpr std::array kKinds = {"words", "characters", "features"};
  if (sequences.kind() != tagger.kind) {
    throw DataError(fmt::format("the model takes tokens of {}, not of {}",
                                kKinds[static_cast<size_t>(tagger.kind)],
                                kKinds[static_cast<size_t>(sequences.kind())]));
  }
  if (tagger.kind != TokenKind::kFeatures && sequences.cell_count(0) != tagger.columns) {
    throw DataError(Code::kColumnMismatch,
                    fmt::format("the model takes tokens of {} column(s), not of {}", tagger.columns,
                                sequences.cell_count(0)));
  }
}

std::vector<int32_t> Tag(const Tagger& tagger, const Sequences& sequences, const Context& context) {
  RequireFit(tagger, sequences);
  std::vector<int32_t> tags(sequences.tokens());
  Job job(context);
  const double token_work = 3000 + static_cast<double>(tagger.tags.size() * tagger.tags.size());
  job.ForRanges(
      sequences.size(),
      token_work * static_cast<double>(tags.size()) / static_cast<double>(sequences.size() + 1),
      [&](size_t begin, size_t end) {
        Decoder decoder(tagger, sequences);
        for (size_t k = begin; k < end; ++k) decoder.Tag(k, tags.data() + sequences.start(k));
      });
  return tags;
}

std::vector<std::string_view> WordsOf(const Tagger& segmenter, const Sequences& sequences,
                                      size_t sequence, std::span<const int32_t> tags) {
  const auto ends = [](const std::vector<std::string>& names, int32_t tag) {
    const std::string& name = names[static_cast<size_t>(tag)];
    return name.starts_with('E') || name.starts_with('S');
  };
  std::vector<std::string_view> words;
  for (size_t first = sequences.start(sequence), t = first; t < sequences.start(sequence + 1);
       ++t) {
    if (!ends(segmenter.tags, tags[t]) && !ends(sequences.tag_names(), sequences.tags()[t]))
      continue;
    // The characters lie side by side.
    words.emplace_back(sequences.cell(first).begin(), sequences.cell(t).end());
    first = t + 1;
  }
  return words;
}

TagEvaluation Evaluate(const Tagger& tagger, const Sequences& gold, const Context& context) {
  RequireTags(gold);
  return CompareTags(gold, tagger, Tag(tagger, gold, context));
}

double TokenExplanation::lead() const {
  double sum = 0;
  for (const auto& [name, contribution] : contributions) sum += contribution;
  return sum;
}

std::vector<TokenExplanation> Explain(const Tagger& tagger, const Sequences& sequences,
                                      size_t sequence) {
  RequireFit(tagger, sequences);
  if (sequence >= sequences.size())
    throw DataError(
        fmt::format("there is no sequence {}, as there are {}", sequence + 1, sequences.size()));
  const TagWeights& weights = *tagger.weights;
  const size_t first = sequences.start(sequence);
  std::vector<int32_t> path(sequences.start(sequence + 1) - first);
  Decoder decoder(tagger, sequences);
  decoder.Tag(sequence, path.data());

  std::vector<TokenExplanation> explained;
  std::vector<float> scores(weights.stride());
  for (size_t t = 0; t < path.size(); ++t) {
    const NumberedTokens& token = decoder.Number(sequence, first + t, first + t + 1);
    GetTagKernels().score(weights.view(), token.view(0, 1), scores.data());
    const auto own = static_cast<size_t>(path[t]);
    const size_t before = t > 0 ? static_cast<size_t>(path[t - 1]) : weights.tags;
    const size_t after = t + 1 < path.size() ? static_cast<size_t>(path[t + 1]) : weights.tags;
    // A rival that its neighbours forbid would need them to change too, so they do not count for
    // it.
    const auto by_neighbours = [&](size_t tag) {
      const float sum = weights.Transition(before, tag) + weights.Transition(tag, after);
      return sum > TagWeights::kForbidden / 2
                 ? sum
                 : weights.Transition(before, own) + weights.Transition(own, after);
    };
    size_t rival = own;
    for (size_t tag = 0; tag < weights.tags; ++tag) {
      if (tag != own &&
          (rival == own || scores[tag] + by_neighbours(tag) > scores[rival] + by_neighbours(rival)))
        rival = tag;
    }
    explained.push_back(
        {std::string(sequences.cell_count(first + t) > 0 ? sequences.cell(first + t) : ""), path[t],
         static_cast<int32_t>(rival)});
    auto& contributions = explained.back().contributions;
    contributions.emplace_back("neighbouring tags", by_neighbours(own) - by_neighbours(rival));
    for (size_t k = 0; k < token.features.size(); ++k) {
      const float lead = weights.At(token.features[k], own) - weights.At(token.features[k], rival);
      contributions.emplace_back(decoder.templates().NameOf(sequences, sequence, first + t, k),
                                 token.values.empty() ? lead : lead * token.values[k]);
    }
    std::erase_if(contributions, [](const auto& entry) { return entry.second == 0; });
    std::ranges::stable_sort(contributions, std::greater(),
                             [](const auto& entry) { return std::abs(entry.second); });
  }
  return explained;
}

}  // namespace novikoff
