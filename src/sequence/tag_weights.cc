#include "sequence/tag_weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "novikoff/error.h"

namespace novikoff {
namespace {

constexpr unsigned kNumberBits = 64 - kKeyBits;
constexpr uint64_t kMostFeatureNumbers = (uint64_t{1} << kNumberBits) - 1;
// Of 4 bytes each. Training keeps as much again for the weights' mean.
constexpr size_t kMostWeights = size_t{1} << 30U;
// How far ahead a slot is asked of the cache.
constexpr size_t kAhead = 16;

[[noreturn]] void ThrowTooLarge() {
  throw DataError(Code::kOverLimit,
                  fmt::format("the tagger would be over the limit of {} features or {} weights",
                              kMostFeatureNumbers, kMostWeights));
}

}  // namespace

inline size_t FeatureNumbers::SlotOf(uint64_t key) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = key & mask;
  while (slots_[slot] >> kNumberBits != key && slots_[slot] != 0) slot = (slot + 1) & mask;
  return slot;
}

// A table that is mostly empty seldom needs a second look, which the processor would mispredict.
void FeatureNumbers::Reserve(size_t count) {
  if (3 * count <= slots_.size()) return;
  slots_.assign(std::bit_ceil(3 * count), 0);
  for (size_t number = 1; number < keys_.size(); ++number)
    slots_[SlotOf(keys_[number])] = keys_[number] << kNumberBits | number;
}

void FeatureNumbers::Find(std::span<const uint64_t> keys, uint32_t* numbers) const {
  for (size_t k = 0; k < keys.size(); ++k) {
    if (k + kAhead < keys.size())
      __builtin_prefetch(&slots_[keys[k + kAhead] & (slots_.size() - 1)]);
    numbers[k] = static_cast<uint32_t>(slots_[SlotOf(keys[k])] & kMostFeatureNumbers);
  }
}

void FeatureNumbers::Insert(std::span<const uint64_t> keys, uint32_t* numbers) {
  Reserve(size() + keys.size());
  for (size_t k = 0; k < keys.size(); ++k) {
    if (k + kAhead < keys.size())
      __builtin_prefetch(&slots_[keys[k + kAhead] & (slots_.size() - 1)]);
    uint64_t& slot = slots_[SlotOf(keys[k])];
    if (slot == 0) {
      if (size() > kMostFeatureNumbers) ThrowTooLarge();
      slot = keys[k] << kNumberBits | size();
      keys_.push_back(keys[k]);
    }
    numbers[k] = static_cast<uint32_t>(slot & kMostFeatureNumbers);
  }
}

TagWeights::TagWeights(size_t tag_count)
    : tags(tag_count),
      blocks(DivideUp(tags, kTagBlock)),
      from((tags + 1) * stride(), kForbidden),
      to((tags + 2) * stride(), kForbidden) {
  AddBlock();
  Grow(1);
  for (size_t before = 0; before <= tags; ++before) {
    for (size_t after = 0; after <= tags; ++after) SetTransition(before, after, 0);
  }
  std::fill_n(&to[(tags + 1) * stride()], tags, 0);
}

void TagWeights::Grow(size_t feature_count) {
  if (feature_count * blocks > kMostWeights) ThrowTooLarge();
  const size_t before = places.size();
  places.resize(feature_count * blocks);
  std::fill(places.begin() + before, places.end(), 0);
}

void TagWeights::CopyFeatures(const TagWeights& other) {
  const auto block_at = [&](size_t place) {
    return std::span(&other.values[place * kTagBlock], kTagBlock);
  };
  std::vector<uint64_t> keys;
  values.reserve(other.values.size());
  for (size_t feature = 1; feature < other.features.size(); ++feature) {
    const size_t first = places.size();
    if (feature + kAhead < other.features.size())
      __builtin_prefetch(
          &other.values[size_t{other.places[(feature + kAhead) * other.blocks]} * kTagBlock]);
    bool has_weight = false;
    for (size_t block = 0; block < blocks; ++block) {
      const size_t place = block < other.blocks ? other.places[feature * other.blocks + block] : 0;
      const bool is_kept =
          place != 0 && std::ranges::count(block_at(place), 0.0F) < std::ssize(block_at(0));
      places.push_back(is_kept ? static_cast<uint32_t>(values.size() / kTagBlock) : 0);
      if (is_kept) values.append(block_at(place));
      has_weight = has_weight || is_kept;
    }
    has_weight ? keys.push_back(other.features.key(feature)) : places.resize(first);
  }
  features.Insert(keys, Buffer<uint32_t>(keys.size()).data());
}

uint32_t TagWeights::AddBlock() {
  if (values.size() >= kMostWeights) ThrowTooLarge();
  constexpr std::array<float, kTagBlock> kZeros = {};
  values.append(kZeros);
  return static_cast<uint32_t>(values.size() / kTagBlock - 1);
}

void TagWeights::SetTransition(size_t before, size_t after, float weight) {
  if (after < tags) from[before * stride() + after] = weight;
  if (before < tags) to[after * stride() + before] = weight;
}

void TagWeights::Decode(float* scores, size_t tokens, size_t before, bool is_end,
                        int32_t* path) const {
  GetTagKernels().decode({scores, tokens, tags, stride(), from.data(), to.data(),
                          &from[before * stride()], &to[(is_end ? tags : tags + 1) * stride()]},
                         path);
}

uint32_t* NumberedTokens::Add(const Templates& templates, const Sequences& sequences, size_t begin,
                              size_t end) {
  const size_t first = starts.back();
  for (size_t token = begin; token < end; ++token) {
    starts.push_back(starts.back() + templates.CountFor(sequences, token));
    if (sequences.kind() != TokenKind::kFeatures) continue;
    values.push_back(1);
    for (size_t k = 0; k < sequences.cell_count(token); ++k)
      values.push_back(sequences.value(token, k));
  }
  features.resize(starts.back());
  return features.data() + first;
}

size_t Tagger::feature_count() const { return weights->features.size() - 1; }

}  // namespace novikoff
