// Reads the cells of a chunk, from any source, into a Batch: numbers with their units and decimal
// marks, words, labels and weights.
#pragma once

#include <fmt/format.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "table/cells/batch.h"
#include "table/cells/decimal_marks.h"
#include "table/cells/missing_words.h"
#include "table/cells/words.h"
#include "table/layout.h"

namespace novikoff {

// A fault in a chunk. Its line counts from 0 at the chunk's start.
struct LineError : std::runtime_error {
  LineError(Code kind, size_t at_line, std::optional<size_t> at_column, const std::string& cause,
            std::string at_token = {})
      : std::runtime_error(cause),
        code(kind),
        line(at_line),
        column(at_column),
        token(std::move(at_token)) {}

  Code code;
  size_t line;
  std::optional<size_t> column;
  // Where there are no columns, the text at fault.
  std::string token;
};

// kWords keeps every cell as a word. kMixed keeps numbers as numbers, unless they are spelled as
// codes are (IsCodeNumber). kNumbers takes a leading zero for padding. An echo keeps the cell's
// text. Those before kSkip fill a slot.
enum class Use : uint8_t {
  kMixed,
  kNumbers,
  kWords,
  kEchoedNumbers,
  kEchoedWords,
  kSkip,
  kLabel,
  kWeight,
  kEcho
};

inline bool TakesNumbers(Use use) { return use <= Use::kNumbers; }

// What to do with each column.
struct ReadPlan {
  const Layout& layout;
  std::vector<Use> uses = {};
  bool has_labels = true;
  // Each column's place in a row of cells.
  std::vector<size_t> slots = {};
  size_t slot_count = 0;
  MissingWords missing = MissingWords();
  // Per slot, set while reading once its words are to be put aside. See DeferredWords.
  std::vector<std::atomic<bool>> deferred = {};

  bool HasSlot(size_t column) const { return uses[column] < Use::kSkip; }
  // Numbers the slots in column order.
  void AssignSlots();
};

// NaN is an empty cell.
template <class Number>
std::string TextOfNumber(Number number) {
  return std::isnan(static_cast<double>(number)) ? "" : fmt::format("{}", +number);
}

// The currency and percent signs among a column's numbers.
struct UnitTally {
  int32_t unit = 0;
  uint64_t count = 0;
  // The first number with one.
  std::string example;
  size_t line = 0;
};

// A source adds rows to `batch.cells`, sets `line`, and gives each cell of a row to ReadText or
// ReadNumber, a column's cells from top to bottom.
class CellReader {
 public:
  explicit CellReader(const ReadPlan& plan);

  void Clear();
  // `text` is trimmed, and empty for a missing cell.
  void ReadText(size_t column, std::string_view text, double* row);
  // A number that the source holds as one. It may be NaN, for a missing cell.
  template <class Number>
  [[gnu::always_inline]] void ReadNumber(size_t column, Number number, double* row) {
    const auto value = static_cast<double>(number);
    // A NaN's bits could be taken for a word's, and a long whole number would be rounded.
    const bool is_exact =
        std::is_integral_v<Number> ? std::abs(value) < 0x1p53 : std::isfinite(value);
    if (is_exact && TakesNumbers(plan_.uses[column])) {
      row[plan_.slots[column]] = value;
    } else {
      ReadOtherNumber(column, number, is_exact, row);
    }
  }
  // Ends a chunk. It takes out the rows of weight zero and those without a label, as if they had
  // never been there.
  void Finish();
  // The text of a cell that is marked kDeferredWord.
  std::string_view DeferredWord(double cell) const;

  size_t line = 0;
  // Labels and word cells are numbers in this chunk's own lists.
  Batch batch;
  WordList labels;
  std::vector<WordList> words;
  std::vector<UnitTally> units;
  // Per column.
  std::vector<std::vector<std::string>> echoes;
  // The first cells of the chunk's last row, as text. That row may be one of totals.
  static constexpr size_t kLastRowCells = 100;
  Cells last_row;
  size_t last_line = 0;
  uint64_t weightless_rows = 0;
  WordList missing_labels;
  MarkWatch marks;
  // The source's own findings: for each row with no cell filled, the count of rows before it; the
  // lines that it took for comments; and a whole number that it had to round.
  std::vector<size_t> empty_rows;
  uint64_t comments = 0;
  std::string rounded;

 private:
  template <class Number>
  [[gnu::noinline]] void ReadOtherNumber(size_t column, Number number, bool is_exact, double* row) {
    const auto value = static_cast<double>(number);
    if (is_exact && plan_.uses[column] == Use::kWeight && value >= 0)
      return batch.weights.push_back(value);
    ReadText(column, TextOfNumber(number), row);
  }
  double ReadMixed(std::string_view text, size_t column, const double* row);
  // One that is not in the list yet.
  int32_t AddWord(WordList& list, std::string_view text, size_t column);
  double ReadWord(std::string_view text, size_t column);
  void Echo(std::string_view text, size_t column);
  void FindMissingNumbers();
  void ReadLabel(std::string_view text, size_t column);
  void NoteUnit(int32_t unit, std::string_view text, size_t column, const double* row);
  [[noreturn]] void Fail(Code code, size_t column, const std::string& cause) const;

  const ReadPlan& plan_;
  // The places in `batch` of the cells that had a unit.
  Buffer<size_t> unit_cells_;
  // The deferred words, one after another, and where each begins and ends.
  std::string deferred_text_;
  Buffer<size_t> deferred_ends_;
};

// The messages for a column whose numbers have different units, and for bytes that are not UTF-8.
std::string MixedUnits(std::string_view example);
std::string NotUtf8(std::string_view bytes);

}  // namespace novikoff
