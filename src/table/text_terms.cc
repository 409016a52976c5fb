#include "table/text_terms.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/characters.h"
#include "base/portable_math.h"
#include "base/random.h"
#include "base/text.h"

namespace novikoff {
namespace {

// With more rows than this, a term must be in two of them. The rest are most, and say little.
constexpr uint64_t kRowsOfRareTerms = 500;
constexpr size_t kMostTerms = 500'000;
constexpr size_t kMostTermsTimesClasses = 10'000'000;
// A pair repeats much of what its words say. Stored models depend on this number.
constexpr double kWeightOfPair = 0.6;

// A token is a run of letters and digits, or else one character: a sign, or one of a script that
// has no blanks.
enum class Letter : uint8_t { kBlank, kJoins, kAlone };

Letter KindOfLetter(int32_t code) {
  const int32_t shape = ShapeOf(code);
  if (shape == ' ') return Letter::kBlank;
  const bool joins = shape == 'x' || shape == 'X' || shape == 'o' || shape == 'd';
  return joins && !IsOfUnspacedScript(code) ? Letter::kJoins : Letter::kAlone;
}

uint64_t HashOfPair(uint64_t first, uint64_t second) {
  return Random::Mix(first) + 0x9E3779B97F4A7C15U * second;
}

// Folding is slow, and most texts that are not ASCII have only a word or two that is not.
std::string FoldForeignWords(std::string_view text) {
  std::string folded;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::min(text.find(' '), text.size() - 1) + 1);
    folded.append(IsAscii(word) ? word : std::string_view(Fold(word) + ' '));
    text.remove_prefix(word.size());
  }
  return folded;
}

// Calls visit(hash, before, token) for each token, with `before` empty, and then for the pair that
// it ends. Letter case, and the ways to compose a character, make no difference to the hash.
template <class Visit>
void ForEachTerm(std::string_view text, const Visit& visit) {
  static const auto ascii = [] {
    std::array<Letter, 128> kinds{};
    for (int32_t code = 0; code < 128; ++code)
      kinds[static_cast<size_t>(code)] = KindOfLetter(code);
    return kinds;
  }();
  std::string folded;
  if (!IsAscii(text)) text = folded = FoldForeignWords(text);
  std::string_view before;
  uint64_t hash_before = 0;
  const char* start = text.data();
  uint64_t hash = 0;
  const auto end_token = [&](const char* end) {
    if (start == end) return;
    const std::string_view token(start, end);
    visit(hash, std::string_view(), token);
    if (!before.empty()) visit(HashOfPair(hash_before, hash), before, token);
    before = token;
    hash_before = std::exchange(hash, 0);
    start = end;
  };
  while (!text.empty()) {
    const char* at = text.data();
    const int32_t code = TakeCharacter(text);
    const Letter kind = code < 0x80 ? ascii[static_cast<size_t>(code)] : KindOfLetter(code);
    if (kind != Letter::kJoins) end_token(at);
    if (kind == Letter::kBlank) {
      start = text.data();
      continue;
    }
    hash = HashOn(hash, static_cast<uint64_t>(code < 0x80 ? LowerCase(code) : code));
    if (kind == Letter::kAlone) end_token(text.data());
  }
  end_token(text.data());
}

// Of a term as a model has it: one token, or two with a blank between them.
uint64_t HashOfTerm(std::string_view term) {
  uint64_t hash = 0;
  std::optional<uint64_t> first;
  while (!term.empty()) {
    const int32_t code = TakeCharacter(term);
    if (code == ' ') first = hash;
    hash = code == ' ' ? 0 : HashOn(hash, static_cast<uint64_t>(code));
  }
  return first ? HashOfPair(*first, hash) : hash;
}

void KeepCommonest(size_t most, Column& column) {
  if (column.terms.size() <= most) return;
  std::vector<size_t> order(column.terms.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t k) { return column.term_rows[k]; });
  std::vector<std::string> terms = std::exchange(column.terms, {});
  const std::vector<uint64_t> rows = std::exchange(column.term_rows, {});
  for (const size_t k : std::span(order).first(most)) {
    column.terms.push_back(std::move(terms[k]));
    column.term_rows.push_back(rows[k]);
  }
}

}  // namespace

bool IsSeveralWords(std::string_view text) {
  size_t breaks = 0;
  while (!text.empty()) {
    const int32_t code = TakeCharacter(text);
    breaks += static_cast<size_t>(code == ' ' || IsOfUnspacedScript(code));
  }
  return breaks >= 2;
}

inline size_t TermNumbers::SlotOf(uint64_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = (hash >> 32U) & mask;
  while (slots_[slot].hash != hash && slots_[slot].number != kAbsent) slot = (slot + 1) & mask;
  return slot;
}

uint32_t TermNumbers::Insert(uint64_t hash, size_t number) {
  if (const uint32_t known = Find(hash); known != kAbsent) return known;
  if (2 * ++size_ > slots_.size()) {
    for (const Slot& slot : std::exchange(slots_, Buffer<Slot>(2 * slots_.size(), {}))) {
      if (slot.number != kAbsent) slots_[SlotOf(slot.hash)] = slot;
    }
  }
  return (slots_[SlotOf(hash)] = {hash, static_cast<uint32_t>(number)}).number;
}

void ChooseTerms(std::span<const std::string> texts, std::span<const uint64_t> rows, size_t classes,
                 Column& column, Job& job) {
  struct Count {
    uint64_t rows;
    size_t last_text;
  };
  column.text_rows = std::accumulate(rows.begin(), rows.end(), uint64_t{0});
  const uint64_t fewest = column.text_rows > kRowsOfRareTerms ? 2 : 1;
  TermNumbers numbers(std::min<size_t>(10 * texts.size(), 100'000));
  Buffer<Count> counts;
  // The terms that have enough rows, in the order in which they got them.
  std::vector<uint32_t> kept;
  for (size_t k = 0; k < texts.size(); ++k) {
    if (k % 256 == 0) job.Poll();
    if (rows[k] == 0) continue;
    ForEachTerm(texts[k], [&](uint64_t hash, std::string_view before, std::string_view token) {
      const uint32_t number = numbers.Insert(hash, counts.size());
      if (number == counts.size()) counts.push_back({0, SIZE_MAX});
      Count& count = counts[number];
      const bool was_kept = count.rows >= fewest;
      count.rows += std::exchange(count.last_text, k) == k ? 0 : rows[k];
      if (was_kept || count.rows < fewest) return;
      kept.push_back(number);
      std::string& term = column.terms.emplace_back(before);
      term.append(before.empty() ? "" : " ").append(token);
      for (char& c : term) c = c >= 'A' && c <= 'Z' ? static_cast<char>(LowerCase(c)) : c;
    });
  }
  for (const uint32_t number : kept) column.term_rows.push_back(counts[number].rows);
  KeepCommonest(std::min(kMostTerms, kMostTermsTimesClasses / std::max<size_t>(classes, 1)),
                column);
}

TermFinder::TermFinder(const Column& column) : numbers_(column.terms.size()) {
  for (size_t k = 0; k < column.terms.size(); ++k) {
    numbers_.Insert(HashOfTerm(column.terms[k]), k);
    const double rarity =
        static_cast<double>(column.text_rows + 1) / static_cast<double>(column.term_rows[k] + 1);
    const bool is_pair = column.terms[k].contains(' ');
    weights_.push_back((1 + Log(rarity)) * (is_pair ? kWeightOfPair : 1));
  }
}

void TermFinder::AppendRow(std::span<uint32_t> terms, MatrixBuffer& rows) const {
  std::ranges::sort(terms);
  const size_t first = rows.values.size();
  double square = 0;
  for (size_t k = 0, end = 0; k < terms.size(); k = end) {
    while (end < terms.size() && terms[end] == terms[k]) ++end;
    // A term counts for less each time that it comes again.
    const double value =
        weights_[terms[k]] * (end - k == 1 ? 1 : 1 + Log(static_cast<double>(end - k)));
    rows.Add(terms[k], value);
    square += value * value;
  }
  const double length = std::sqrt(square);
  for (size_t k = first; k < rows.values.size(); ++k) rows.values[k] /= length;
  rows.EndRow();
}

MatrixBuffer TermFinder::Find(const std::vector<std::string_view>& texts, Job& job) const {
  const size_t threads = job.ThreadsFor(4000 * static_cast<double>(texts.size()));
  std::vector<MatrixBuffer> parts(threads);
  job.ForEach(threads, threads, [&](size_t part, size_t) {
    MatrixBuffer rows(weights_.size(), true);
    std::vector<uint32_t> terms;
    for (size_t k = texts.size() * part / threads; k < texts.size() * (part + 1) / threads; ++k) {
      if (k % 256 == 0) job.Poll();
      terms.clear();
      ForEachTerm(texts[k], [&](uint64_t hash, std::string_view, std::string_view) {
        if (const uint32_t term = numbers_.Find(hash); term != TermNumbers::kAbsent)
          terms.push_back(term);
      });
      AppendRow(terms, rows);
    }
    parts[part] = std::move(rows);
  });
  for (size_t part = 1; part < threads; ++part) parts[0].Append(std::exchange(parts[part], {}));
  return std::move(parts[0]);
}

}  // namespace novikoff
