// A column of text as features: its words and pairs of words, weighted as in TF-IDF.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matrix/matrix_buffer.h"
#include "novikoff/schema.h"

namespace novikoff {

// Whether it has three words or more, with blanks between them or in a script that needs none.
bool IsSeveralWords(std::string_view text);

// Sets the column's terms, from texts that have so many rows each. More classes leave room for
// fewer terms.
void ChooseTerms(std::span<const std::string> texts, std::span<const uint64_t> rows, size_t classes,
                 Column& column, Job& job);

// Numbers the terms by their 64-bit hashes, which spares comparing their letters.
class TermNumbers {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  explicit TermNumbers(size_t expected) : slots_(std::bit_ceil(2 * expected + 1), {}) {}

  uint32_t Find(uint64_t hash) const { return slots_[SlotOf(hash)].number; }
  // A new term gets the number that is given. Returns the term's own.
  uint32_t Insert(uint64_t hash, size_t number);

 private:
  struct Slot {
    uint64_t hash = 0;
    uint32_t number = kAbsent;
  };

  size_t SlotOf(uint64_t hash) const;

  Buffer<Slot> slots_;
  size_t size_ = 0;
};

class TermFinder {
 public:
  explicit TermFinder(const Column& column);

  // A sparse row for each text: its terms' counts times their weights, scaled to length 1.
  MatrixBuffer Find(const std::vector<std::string_view>& texts, Job& job) const;

 private:
  void AppendRow(std::span<uint32_t> terms, MatrixBuffer& rows) const;

  TermNumbers numbers_;
  std::vector<double> weights_;
};

}  // namespace novikoff
