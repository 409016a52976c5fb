// A tagger's weights: for each feature and tag, and for each pair of neighbouring tags.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "sequence/templates.h"
#include "simd/tag_kernels.h"

namespace novikoff {

// A finished tagger's weights are whole multiples of this, so its sums are exact.
inline constexpr float kTagWeightUnit = 0.125F;

// Numbers the features from 1, by their keys.
class FeatureNumbers {
 public:
  FeatureNumbers() : slots_(1024, 0) {}

  // With 0 counted in, which stands for an unknown feature.
  size_t size() const { return keys_.size(); }
  uint64_t key(size_t number) const { return keys_[number]; }
  void Reserve(size_t count);

  void Find(std::span<const uint64_t> keys, uint32_t* numbers) const;
  // It adds those that are new.
  void Insert(std::span<const uint64_t> keys, uint32_t* numbers);

 private:
  // The key's slot, or else the empty one where it belongs.
  size_t SlotOf(uint64_t key) const;

  // Each is 0, or a key and then its number.
  Buffer<uint64_t> slots_;
  std::vector<uint64_t> keys_ = {0};
};

struct TagWeights {
  // Below any path's score.
  static constexpr float kForbidden = -1e30F;

  explicit TagWeights(size_t tag_count);

  size_t stride() const { return blocks * kTagBlock; }
  TagBlocks view() const { return {places.data(), values.data(), blocks}; }
  // Makes room for so many features, with 0 counted in.
  void Grow(size_t feature_count);
  // Takes the features that have a weight from a tagger whose tags are the first of these.
  void CopyFeatures(const TagWeights& other);

  // The index in `values` of a weight, which it makes room for.
  size_t IndexOf(size_t feature, size_t tag) {
    uint32_t& place = places[feature * blocks + tag / kTagBlock];
    if (place == 0) place = AddBlock();
    return size_t{place} * kTagBlock + tag % kTagBlock;
  }
  float At(size_t feature, size_t tag) const {
    return values[size_t{places[feature * blocks + tag / kTagBlock]} * kTagBlock + tag % kTagBlock];
  }
  // Calls visit(tag, index in `values`) for the weights that a feature has room for.
  template <class Visit>
  void ForEachWeight(size_t feature, const Visit& visit) const {
    for (size_t block = 0; block < blocks; ++block) {
      const size_t place = places[feature * blocks + block];
      for (size_t k = 0; k < kTagBlock && place != 0; ++k)
        visit(block * kTagBlock + k, place * kTagBlock + k);
    }
  }

  // The tag `tags` stands for the start and the end of a sequence.
  float Transition(size_t before, size_t after) const {
    return after == tags ? to[after * stride() + before] : from[before * stride() + after];
  }
  void SetTransition(size_t before, size_t after, float weight);

  // Finds the best tags from the tokens' scores, which it uses up. `before` is the tag before them.
  void Decode(float* scores, size_t tokens, size_t before, bool is_end, int32_t* path) const;

  size_t tags;
  size_t blocks;
  FeatureNumbers features;
  // As in TagBlocks. Most features are rare, and have weights for few tags.
  Buffer<uint32_t> places;
  Buffer<float> values;
  // As in Lattice. `to` has one more line, for stopping in the middle of a sequence.
  std::vector<float> from;
  std::vector<float> to;

 private:
  uint32_t AddBlock();
};

// Some tokens' features, by their numbers.
struct NumberedTokens {
  std::vector<size_t> starts = {0};
  Buffer<uint32_t> features;
  // Empty if all are 1.
  std::vector<float> values;

  // Makes room for these tokens, and returns it.
  uint32_t* Add(const Templates& templates, const Sequences& sequences, size_t begin, size_t end);
  TokenFeatures view(size_t begin, size_t end, const uint64_t* masks = nullptr) const {
    return {&starts[begin], features.data(), values.empty() ? nullptr : values.data(), masks,
            end - begin};
  }
};

}  // namespace novikoff
