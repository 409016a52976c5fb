// Taggers against plain loops: Viterbi's method against every path, and training against maps.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>

#include "cases.h"
#include "sequence/spans.h"
#include "sequence/tagger_training.h"
#include "train/order.h"

namespace novikoff::test {
namespace {

using Path = std::vector<int32_t>;

// Tries all paths, in the order in which ties are to be broken.
template <class Score>
Path BestOfAll(size_t tokens, size_t tags, const Score& score) {
  Path best;
  double most = -HUGE_VAL;
  for (Path path(tokens);;) {
    if (const double own = score(path); own > most) {
      most = own;
      best = path;
    }
    size_t t = 0;
    for (; t < tokens && static_cast<size_t>(++path[t]) == tags; ++t) path[t] = 0;
    if (t == tokens) return best;
  }
}

TEST(Tagger, ViterbiEqualsExhaustiveSearch) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const auto tags = Pick<size_t>(random, {1, 2, 3, 5, 17, 70});
    const size_t tokens = 1 + random.Below(tags > 17 ? 2 : tags > 5 ? 3 : 6);
    // Few values make many ties.
    const auto draw = [&] { return static_cast<float>(random.Below(7)) - 3; };
    TagWeights weights(tags);
    for (size_t k = 0; k < (tags + 1) * (tags + 1) - 1; ++k) {
      const bool is_forbidden = k % (tags + 1) > 0 && k >= tags + 1 && random.Below(5) == 0;
      weights.SetTransition(
          k / (tags + 1), k % (tags + 1),
          is_forbidden && k % (tags + 1) < tags ? TagWeights::kForbidden : draw());
    }
    std::vector<float> scores(tokens * weights.stride());
    for (float& score : scores) score = draw();
    const size_t before = random.Below(tags + 1);
    const bool is_end = random.Below(2) == 0;

    const Path expected = BestOfAll(tokens, tags, [&](const Path& path) {
      double sum = 0;
      size_t last = before;
      for (size_t t = 0; t < tokens; ++t) {
        const auto tag = static_cast<size_t>(path[t]);
        sum +=
            weights.Transition(std::exchange(last, tag), tag) + scores[t * weights.stride() + tag];
      }
      return sum + (is_end ? weights.Transition(last, tags) : 0);
    });
    ForEachTarget([&] {
      Path path(tokens);
      weights.Decode(std::vector(scores).data(), tokens, before, is_end, path.data());
      EXPECT_EQ(path, expected) << "trial " << trial;
    });
  }
}

Sequences RandomCorpus(Random& random, TokenKind kind, size_t tags, size_t longest) {
  Sequences corpus(kind);
  for (size_t k = 0; k < 32; ++k) {
    for (size_t t = 0, tokens = 1 + random.Below(longest); t < tokens; ++t) {
      const size_t word = random.Below(40);
      const size_t cells = kind == TokenKind::kWords ? 2 : Pick<size_t>(random, {0, 3, 80});
      for (size_t j = 0; j < cells; ++j)
        corpus.AddCell("w" + std::to_string((word + j * j) % 50),
                       Pick(random, {1.0F, -0.5F, 2.0F}));
      corpus.EndToken("t" + std::to_string((word + random.Below(2)) % tags));
    }
    corpus.EndSequence();
  }
  return corpus;
}

// Weights by key and tag. A transition's key is the tag before it, which no feature's is.
class PlainTagger {
 public:
  using Key = std::pair<uint64_t, size_t>;

  PlainTagger(const Sequences& corpus, const Tagger& tagger) : corpus_(corpus), tagger_(tagger) {}

  void Visit(size_t k, double margin, Random& random) {
    const size_t first = corpus_.start(k);
    const size_t tokens = corpus_.start(k + 1) - first;
    Path gold;
    features_.assign(tokens, {});
    for (size_t t = 0; t < tokens; ++t) {
      const std::string& name = corpus_.tag_names()[static_cast<size_t>(corpus_.tags()[first + t])];
      gold.push_back(
          static_cast<int32_t>(std::ranges::find(tagger_.tags, name) - tagger_.tags.begin()));
      std::vector<uint64_t> keys;
      Templates(tagger_.kind, tagger_.columns).AddKeys(corpus_, k, first + t, first + t + 1, keys);
      const uint64_t mask = DropoutMask(random);
      for (size_t j = 0; j < keys.size(); ++j) {
        const bool has_value = tagger_.kind == TokenKind::kFeatures && j > 0;
        if ((mask >> (j % 64) & 1U) != 0)
          features_[t].emplace_back(keys[j], has_value ? corpus_.value(first + t, j - 1) : 1);
      }
    }
    const Path found = BestOfAll(tokens, tagger_.tags.size(), [&](const Path& path) {
      double sum = 0;
      ForEachTerm(path, [&](Key key, double value) {
        sum += weights_.contains(key) ? weights_[key] * value : 0;
      });
      for (size_t t = 0; t < tokens; ++t) sum += path[t] == gold[t] ? 0 : margin;
      return sum;
    });
    ForEachTerm(gold, [&](Key key, double value) { weights_[key] += value; });
    ForEachTerm(found, [&](Key key, double value) { weights_[key] -= value; });
    for (const auto& [key, weight] : weights_) sums[key] += weight;
  }

  // Of the weights after each visit.
  std::map<Key, double> sums;

 private:
  template <class Visit>
  void ForEachTerm(const Path& path, const Visit& visit) const {
    size_t last = tagger_.tags.size();
    for (size_t t = 0; t < path.size(); ++t) {
      const auto tag = static_cast<size_t>(path[t]);
      visit({std::exchange(last, tag), tag}, 1);
      for (const auto& [key, value] : features_[t]) visit({key, tag}, value);
    }
    visit({last, tagger_.tags.size()}, 1);
  }

  const Sequences& corpus_;
  const Tagger& tagger_;
  std::map<Key, double> weights_;
  std::vector<std::vector<std::pair<uint64_t, double>>> features_;
};

TEST(Tagger, TrainingEqualsThePlainLoop) {
  Random random(2);
  for (const TokenKind kind : {TokenKind::kWords, TokenKind::kFeatures}) {
    for (const size_t tags : {size_t{3}, size_t{19}}) {
      const Sequences corpus = RandomCorpus(random, kind, tags, tags > 3 ? 1 : 4);
      // 64 visits, so that the means are exact in floats too.
      const TaggerOptions options = {.epochs = 2, .margin = 5, .seed = random.Next()};
      const Tagger tagger = TrainTagger(corpus, options);
      PlainTagger plain(corpus, tagger);
      std::vector<uint32_t> all(corpus.size());
      std::iota(all.begin(), all.end(), 0);
      Random masks(options.seed, kDrawStream);
      for (uint64_t epoch = 0; epoch < 2; ++epoch) {
        RowOrder order(Order::kShuffle, all, options.seed, epoch);
        for (const uint32_t k : order.Upcoming()) plain.Visit(k, options.margin, masks);
      }
      for (const auto& [key, sum] : plain.sums) {
        uint32_t number = 0;
        tagger.weights->features.Find({&key.first, 1}, &number);
        EXPECT_EQ(key.first <= tags ? tagger.weights->Transition(key.first, key.second)
                                    : tagger.weights->At(number, key.second),
                  std::nearbyint(sum / 64 * 8) / 8);
      }
    }
  }
}

TEST(Tagger, HasTheSameBitsOnEveryTargetAndThreadCountAndFromItsFile) {
  Random random(3);
  for (const TokenKind kind : {TokenKind::kWords, TokenKind::kFeatures}) {
    const Sequences corpus = RandomCorpus(random, kind, 40, 300);
    const Tagger tagger = TrainTagger(corpus, {.epochs = 1});
    const std::string file = TaggerToJson(tagger);
    const Path tags = Tag(tagger, corpus, {.threads = 1});
    ForEachTarget([&] {
      EXPECT_EQ(TaggerToJson(TrainTagger(corpus, {.epochs = 1})), file);
      EXPECT_EQ(Tag(std::get<Tagger>(ModelOrTaggerFromJson(file)), corpus, {.threads = 3}), tags);
    });
  }
}

TEST(Tagger, SpansAreWellFormedHoweverLongTheSequence) {
  Random random(4);
  for (const bool has_ends : {false, true}) {
    Sequences corpus;
    for (size_t k = 0; k < 3000; ++k) {
      const std::string type = Pick(random, {"-A", "-B"});
      for (size_t t = 0, size = 1 + random.Below(3); t < size; ++t) {
        corpus.AddCell(std::to_string(random.Below(9)));
        const bool is_last = has_ends && t + 1 == size;
        // A few spans begin wrongly.
        const char* first = k % 50 == 1 ? "I" : is_last ? "S" : "B";
        corpus.EndToken(k % 3 == 0 ? "O" : (t == 0 ? first : is_last ? "E" : "I") + type);
      }
    }
    corpus.EndSequence();
    const Tagger tagger = TrainTagger(corpus, {.epochs = 2});
    const SpanScheme scheme(tagger.tags);
    size_t last = tagger.tags.size();
    for (const int32_t tag : Tag(tagger, corpus))
      ASSERT_TRUE(scheme.MayFollow(std::exchange(last, static_cast<size_t>(tag)),
                                   static_cast<size_t>(tag)));
    EXPECT_TRUE(scheme.MayFollow(last, tagger.tags.size()));
  }
}

}  // namespace
}  // namespace novikoff::test
