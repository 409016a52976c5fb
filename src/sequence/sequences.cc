#include <fmt/format.h>

#include <cmath>

#include "base/characters.h"
#include "base/text.h"
#include "novikoff/error.h"
#include "novikoff/sequence.h"

namespace novikoff {

void Sequences::AddCell(std::string_view text, float value) {
  text_ += text;
  cell_starts_.push_back(text_.size());
  if (kind_ != TokenKind::kFeatures) return;
  // So no sum of floats can overflow.
  if (!(std::abs(value) <= 1e6F))
    throw DataError(
        fmt::format("the feature {} is {}, and must be within 1e6 of zero", Quoted(text), value));
  values_.push_back(value);
}

void Sequences::EndToken() {
  const size_t count = cell_starts_.size() - 1 - first_cells_.back();
  if (kind_ != TokenKind::kFeatures) {
    if (count == 0 || count > kMostTokenColumns)
      throw DataError(
          fmt::format("a token has {} columns, and needs 1 to {}", count, kMostTokenColumns));
    if (tokens() > 0 && count != cell_count(0))
      throw DataError(
          fmt::format("a token has {} column(s), but the first has {}", count, cell_count(0)));
  }
  first_cells_.push_back(cell_starts_.size() - 1);
}

void Sequences::EndToken(std::string_view tag) {
  tag_slots_.resize(2 * kMostTags);
  size_t slot = HashOfBytes(tag) % (2 * kMostTags);
  while (tag_slots_[slot] != 0 && tag_names_[tag_slots_[slot] - 1U] != tag)
    slot = (slot + 1) % (2 * kMostTags);
  if (tag_slots_[slot] == 0) {
    if (tag_names_.size() == kMostTags) {
      throw DataError(
          Code::kOverLimit,
          fmt::format("there are over {} different tags, such as {}; a token's tag must come last",
                      kMostTags, Quoted(tag)));
    }
    tag_names_.emplace_back(tag);
    tag_slots_[slot] = static_cast<uint16_t>(tag_names_.size());
  }
  EndToken();
  tags_.push_back(tag_slots_[slot] - 1);
}

void Sequences::AddWords(std::string_view text) {
  std::string_view held;
  bool begins = true;
  for (bool is_over = false; !is_over;) {
    const char* start = text.data();
    is_over = text.empty();
    const int32_t code = is_over ? ' ' : TakeCharacter(text);
    const bool is_blank = ShapeOf(code) == ' ';
    if (!held.empty() && !is_blank && (JoinsLastCharacter(code) || held.ends_with("\u200D"))) {
      held = {held.data(), text.data()};
      continue;
    }
    if (!held.empty()) {
      AddCell(held);
      EndToken(begins ? (is_blank ? "S" : "B") : (is_blank ? "E" : "I"));
    }
    begins = held.empty();
    held = is_blank ? std::string_view() : std::string_view(start, text.data());
  }
}

void Sequences::Add(const Sequences& other, size_t sequence) {
  for (size_t token = other.start(sequence); token < other.start(sequence + 1); ++token) {
    for (size_t k = 0; k < other.cell_count(token); ++k)
      AddCell(other.cell(token, k), kind_ == TokenKind::kFeatures ? other.value(token, k) : 1);
    other.tags_.empty() ? EndToken()
                        : EndToken(other.tag_names_[static_cast<size_t>(other.tags_[token])]);
  }
  EndSequence();
}

}  // namespace novikoff
