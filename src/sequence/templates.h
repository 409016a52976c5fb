// The built-in features of a token. Each is known by a hash, so a model holds no words.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "novikoff/sequence.h"

namespace novikoff {

inline constexpr unsigned kKeyBits = 38;

class Templates {
 public:
  Templates(TokenKind kind, size_t columns);

  size_t CountFor(const Sequences& sequences, size_t token) const {
    return kind_ == TokenKind::kFeatures ? 1 + sequences.cell_count(token) : templates_.size();
  }

  // Appends the keys of some of a sequence's tokens.
  void AddKeys(const Sequences& sequences, size_t sequence, size_t begin, size_t end,
               std::vector<uint64_t>& keys);

  // Of a token's k-th feature: "lower[-1]=the" and so on.
  std::string NameOf(const Sequences& sequences, size_t sequence, size_t token, size_t k) const;

 private:
  // One property of the token at some offset.
  struct Part {
    size_t property;
    int offset;
  };

  void AddWindow(size_t property, size_t most_parts);

  TokenKind kind_;
  size_t width_;
  std::vector<std::vector<Part>> templates_;
  // For each property, its hash in each of the tokens in hand.
  std::vector<uint64_t> hashes_;
};

}  // namespace novikoff
