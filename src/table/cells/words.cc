#include "table/cells/words.h"

#include <algorithm>
#include <cstring>

#include "base/random.h"

namespace novikoff {

namespace {

// Most words are short, and the standard hash and comparison spend a call and a loop on each. With
// the size, these two numbers tell a word of up to 16 bytes from any other.
constexpr size_t kShortWord = 16;

[[gnu::always_inline]] inline std::pair<uint64_t, uint64_t> BitsOf(std::string_view text) {
  const size_t size = text.size();
  const auto load = [&]<class T>(T bits, size_t at) {
    std::memcpy(&bits, text.data() + at, sizeof(T));
    return uint64_t{bits};
  };
  // Two loads that overlap cover any size from one load's to twice that.
  if (size >= 8) return {load(uint64_t(), 0), load(uint64_t(), size - 8)};
  if (size >= 4) return {0, load(uint32_t(), 0) << 32U | load(uint32_t(), size - 4)};
  if (size == 0) return {};
  return {0,
          load(uint8_t(), 0) << 16U | load(uint8_t(), size / 2) << 8U | load(uint8_t(), size - 1)};
}

[[gnu::always_inline]] inline bool IsSameWord(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.size() > kShortWord ? a == b : BitsOf(a) == BitsOf(b));
}

}  // namespace

uint64_t HashOfWord(std::string_view text) {
  if (text.size() > kShortWord) return std::hash<std::string_view>()(text);
  const auto [first, last] = BitsOf(text);
  return Random::Mix(((text.size() >= 8 ? Random::Mix(first) : 0) ^ last) + text.size());
}

[[gnu::flatten]] inline size_t WordList::SlotOf(std::string_view text) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = HashOfWord(text) & mask;
  while (slots_[slot] >= 0 && !IsSameWord(words_[static_cast<size_t>(slots_[slot])].text, text))
    slot = (slot + 1) & mask;
  return slot;
}

int32_t WordList::Recount(std::string_view text, uint64_t count) {
  const int32_t word = words_.empty() ? -1 : slots_[SlotOf(text)];
  if (word >= 0) {
    words_[static_cast<size_t>(word)].count += count;
    total_ += count;
  }
  return word;
}

int32_t WordList::Add(std::string_view text, size_t line, uint64_t count) {
  const int32_t known = Recount(text, count);
  if (known >= 0) return known;
  // A collision costs a mispredicted branch, so a small table is kept emptier.
  if ((words_.size() < 256 ? 16 : 4) * words_.size() >= slots_.size()) {
    slots_.assign(std::max<size_t>(64, 2 * slots_.size()), -1);
    for (size_t word = 0; word < words_.size(); ++word)
      slots_[SlotOf(words_[word].text)] = static_cast<int32_t>(word);
  }
  const auto word = static_cast<int32_t>(words_.size());
  slots_[SlotOf(text)] = word;
  words_.push_back({std::string(text), line, count});
  total_ += count;
  return word;
}

void WordList::Uncount(size_t word) {
  --words_[word].count;
  --total_;
}

std::vector<int32_t> WordList::Merge(const WordList& chunk, size_t first_line,
                                     bool keeps_uncounted) {
  std::vector<int32_t> numbers;
  numbers.reserve(chunk.words_.size());
  for (const Word& word : chunk.words_)
    numbers.push_back(word.count == 0 && !keeps_uncounted
                          ? -1
                          : Add(word.text, first_line + word.line, word.count));
  return numbers;
}

void WordList::Clear() {
  if (words_.empty()) return;
  words_.clear();
  std::fill(slots_.begin(), slots_.end(), -1);
  total_ = 0;
}

}  // namespace novikoff
