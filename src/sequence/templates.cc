#include "sequence/templates.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/characters.h"
#include "base/text.h"

namespace novikoff {
namespace {

// A token's properties. After them come its further columns.
constexpr size_t kWord = 0;
constexpr size_t kLower = 1;
constexpr size_t kShape = 2;
constexpr size_t kAffixes = 4;
constexpr size_t kPrefix = 3;
constexpr size_t kSuffix = kPrefix + kAffixes;
constexpr size_t kColumn = kSuffix + kAffixes;
constexpr int kReach = 2;

// Whether it may spell in two characters what could be one, such as an accented letter.
bool HasLooseMark(std::string_view word) {
  while (!word.empty()) {
    if (JoinsLastCharacter(TakeCharacter(word))) return true;
  }
  return false;
}

// Calls add(property, character) for the characters of each of a word's properties. Affixes are in
// lower case, and a shape has one character for each run.
template <class Add>
void Spell(std::string_view word, bool with_affixes, const Add& add) {
  std::string composed;
  if (HasLooseMark(word)) word = composed = FoldKeepingCase(word);
  std::array<int32_t, kAffixes> last = {};
  size_t count = 0;
  for (int32_t shape = 0; !word.empty(); ++count) {
    const int32_t code = TakeCharacter(word);
    const int32_t lower = last[count % kAffixes] = LowerCase(code);
    add(kWord, code);
    add(kLower, lower);
    if (const int32_t own = ShapeOf(code); own != shape) add(kShape, shape = own);
    for (size_t size = count; size < kAffixes && with_affixes; ++size) add(kPrefix + size, lower);
  }
  for (size_t size = 1; size <= kAffixes && with_affixes; ++size) {
    for (size_t at = count - std::min(size, count); at < count; ++at)
      add(kSuffix + size - 1, last[at % kAffixes]);
  }
}

std::string PropertyName(size_t property) {
  if (property < kPrefix) return std::array{"word", "lower", "shape"}[property];
  if (property >= kColumn) return fmt::format("column{}", property - kColumn + 2);
  return fmt::format("{}{}", property < kSuffix ? "prefix" : "suffix",
                     (property - kPrefix) % kAffixes + 1);
}

}  // namespace

// Every run of up to `most_parts` tokens within reach.
void Templates::AddWindow(size_t property, size_t most_parts) {
  for (int first = -kReach; first <= kReach; ++first) {
    std::vector<Part> parts;
    for (int offset = first; offset <= kReach && parts.size() < most_parts; ++offset) {
      parts.push_back({property, offset});
      templates_.push_back(parts);
    }
  }
}

// Saved models depend on these, and on their order.
Templates::Templates(TokenKind kind, size_t columns)
    : kind_(kind), width_(kColumn + columns - 1), templates_(1) {
  if (kind == TokenKind::kFeatures) return;
  AddWindow(kLower, 2);
  templates_.push_back({{kShape, -1}, {kShape, 0}, {kShape, 1}});
  for (const int offset : {-1, 0, 1}) templates_.push_back({{kShape, offset}});
  if (kind == TokenKind::kCharacters) {
    templates_.push_back({{kLower, -1}, {kLower, 1}});
    return;
  }
  templates_.push_back({{kWord, 0}});
  for (size_t affix = kPrefix; affix < kColumn; ++affix) templates_.push_back({{affix, 0}});
  for (const int offset : {-1, 1}) templates_.push_back({{kSuffix + 2, offset}});
  for (size_t column = kColumn; column < width_; ++column) {
    AddWindow(column, 3);
    for (const int offset : {-1, 1}) templates_.push_back({{kLower, 0}, {column, offset}});
  }
}

void Templates::AddKeys(const Sequences& sequences, size_t sequence, size_t begin, size_t end,
                        std::vector<uint64_t>& keys) {
  const auto key_of = [](uint64_t hash) { return (hash * 0xBF58476D1CE4E5B9U) >> (64 - kKeyBits); };
  if (kind_ == TokenKind::kFeatures) {
    for (size_t token = begin; token < end; ++token) {
      keys.push_back(key_of(1));
      for (size_t k = 0; k < sequences.cell_count(token); ++k)
        keys.push_back(key_of(HashOfBytes(sequences.cell(token, k))));
    }
    return;
  }

  // A place beyond either end of the sequence has the hashes of an empty text.
  const size_t count = end - begin;
  const size_t line = count + size_t{2} * kReach;
  hashes_.assign(width_ * line, 0);
  const size_t from = std::max(sequences.start(sequence) + kReach, begin) - kReach;
  for (size_t token = from; token < std::min(sequences.start(sequence + 1), end + kReach);
       ++token) {
    std::array<uint64_t, kColumn> own = {};
    Spell(sequences.cell(token), kind_ == TokenKind::kWords, [&](size_t property, int32_t code) {
      own[property] = HashOn(own[property], static_cast<uint64_t>(code));
    });
    uint64_t* hashes = &hashes_[token + kReach - begin];
    for (size_t property = 0; property < width_; ++property) {
      hashes[property * line] = property < kColumn
                                    ? own[property]
                                    : HashOfBytes(sequences.cell(token, property - kColumn + 1));
    }
  }

  const size_t size = templates_.size();
  keys.resize(keys.size() + count * size);
  uint64_t* own = keys.data() + keys.size() - count * size;
  for (size_t k = 0; k < size; ++k) {
    // The hashes are mixed already, so a sum with odd factors keeps their tuples apart.
    std::array<const uint64_t*, 3> parts = {hashes_.data(), hashes_.data(), hashes_.data()};
    std::array<uint64_t, 3> factors = {};
    for (size_t p = 0; p < templates_[k].size(); ++p) {
      const Part& part = templates_[k][p];
      parts[p] = &hashes_[part.property * line + static_cast<size_t>(kReach + part.offset)];
      factors[p] = HashOn(k, p + 1000) | 1U;
    }
    const uint64_t salt = HashOn(0, k);
    for (size_t t = 0; t < count; ++t) {
      own[t * size + k] = key_of(salt + factors[0] * parts[0][t] + factors[1] * parts[1][t] +
                                 factors[2] * parts[2][t]);
    }
  }
}

std::string Templates::NameOf(const Sequences& sequences, size_t sequence, size_t token,
                              size_t k) const {
  if (k == 0) return "bias";
  if (kind_ == TokenKind::kFeatures) return std::string(sequences.cell(token, k - 1));
  std::string name;
  for (const auto& [property, offset] : templates_[k]) {
    name += fmt::format("{}{}{}=", name.empty() ? "" : " ", PropertyName(property),
                        offset == 0 ? "" : fmt::format("[{:+}]", offset));
    const size_t other = token + static_cast<size_t>(offset);
    if (other < sequences.start(sequence) || other >= sequences.start(sequence + 1)) {
      name += offset < 0 ? "(start)" : "(end)";
    } else if (property >= kColumn) {
      name += sequences.cell(other, property - kColumn + 1);
    } else {
      Spell(sequences.cell(other), true, [&, wanted = property](size_t own, int32_t code) {
        if (own == wanted) name += CharacterText(code);
      });
    }
  }
  return name;
}

}  // namespace novikoff
