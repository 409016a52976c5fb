#include "sources/libsvm/libsvm_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "sources/bytes/text_source.h"
#include "sources/bytes/token_reader.h"
#include "sources/csv/fields.h"
#include "table/cells/quick_number.h"

namespace novikoff {
namespace {

constexpr int32_t kNoIndex = -1;

bool IsBlank(char c) { return c == ' ' || c == '\t'; }
bool EndsRow(char c) { return IsLineEnd(c) || c == '#'; }
bool EndsToken(char c) { return IsBlank(c) || EndsRow(c); }

const char* SkipBlanks(const char* at) {
  while (IsBlank(*at)) ++at;
  return at;
}

std::string_view TokenAt(const char* at) {
  const char* end = at;
  while (!EndsToken(*end)) ++end;
  return {at, end};
}

bool IsEntry(std::string_view token) {
  const size_t colon = token.find_first_not_of("0123456789");
  return token.starts_with("qid:") ||
         (colon > 0 && colon != std::string_view::npos && token[colon] == ':' &&
          token.find_first_of(":,;", colon + 1) == std::string_view::npos);
}

// Whether tokens `first` and first + 1 are a whole index and a value, which a space or a line ends.
bool IsShortEntry(const TokenReader::Run& run, size_t first) {
  if (first + 2 > run.count) return false;
  const uint64_t after_value = run.facts[first + 1] & (Tokens::kDelimiter | Tokens::kNotShort);
  return static_cast<uint16_t>(run.facts[first]) == ':' && run.values[first] <= INT32_MAX &&
         (after_value == ' ' || after_value == '\n' || after_value == '\r');
}

class LibsvmParser : public ChunkParser {
 public:
  LibsvmParser(ChunkReader& text, const ReadPlan& plan) : text_(text), plan_(plan) {}

  bool Fetch() override { return text_.Next(WholeLines, chunk_); }
  size_t Parse(CellReader& cells) override;

 private:
  // Each takes the place to start at, and returns where it stopped.
  const char* ParseRow(const char* at, const char* end, MatrixBuffer& rows);
  const char* ParseLabel(const char* at, CellReader& cells) const;
  const char* ParseUnusualEntry(const char* at, int32_t& index, double& value);
  void SortRow(size_t first, MatrixBuffer& rows) const;
  [[noreturn]] void Fail(std::string_view token, std::string_view cause) const;

  ChunkReader& text_;
  const ReadPlan& plan_;
  std::string rounded_;
  Buffer<char> chunk_;
  size_t line_ = 0;
  TokenReader tokens_ = {':', '.'};
};

size_t LibsvmParser::Parse(CellReader& cells) {
  const std::string_view text(chunk_.data(), chunk_.size());
  Batch& batch = cells.batch;
  // An entry takes at least four bytes, so no row needs to ask for room.
  batch.cells.values.reserve(text.size() / 4 + 1);
  batch.cells.indices.reserve(text.size() / 4 + 1);
  tokens_.Start(text);
  FieldCursor cursor(text, kBlanks);
  while (!cursor.done()) {
    line_ = cursor.line();
    const char* at = SkipBlanks(cursor.at());
    cursor.MoveTo(EndsRow(*at) ? at : ParseRow(ParseLabel(at, cells), cursor.end(), batch.cells));
    cursor.SkipLine();
  }
  cells.rounded = rounded_;
  return cursor.line();
}

const char* LibsvmParser::ParseLabel(const char* at, CellReader& cells) const {
  const std::string_view token = TokenAt(at);
  const bool has_label = !token.contains(':');
  if (plan_.has_labels) {
    const size_t known = cells.labels.size();
    cells.batch.labels.push_back(cells.labels.Add(token, line_));
    const bool is_new = cells.labels.size() > known;
    if (is_new && !IsText(token)) Fail(token, NotUtf8(token));
    if (is_new && (!has_label || plan_.missing.Has(token)))
      Fail(token, "the label is missing; each line must start with one");
    if (is_new && token.contains(',')) Fail(token, "a row can have only one label");
  }
  return has_label ? at + token.size() : at;
}

// Inlined, the number parsers lose their tests of the format.
[[gnu::flatten]] const char* LibsvmParser::ParseRow(const char* at, const char* end,
                                                    MatrixBuffer& rows) {
  const size_t first = rows.values.size();
  size_t size = first;
  int32_t* indices = rows.indices.data();
  double* values = rows.values.data();
  int32_t previous = kNoIndex;
  bool ascends = true;
  const auto add = [&](int32_t index, double value) {
    ascends &= index > previous;
    previous = index;
    indices[size] = index;
    values[size++] = value;
  };
  for (at = SkipBlanks(at); !EndsRow(*at); at = SkipBlanks(at)) {
    const TokenReader::Run run = tokens_.From(at);
    size_t taken = 0;
    for (bool goes_on = true; goes_on && IsShortEntry(run, taken); taken += 2) {
      add(static_cast<int32_t>(run.values[taken]), run.values[taken + 1]);
      goes_on = (run.facts[taken + 1] & Tokens::kDelimiter) == ' ';
    }
    if (taken > 0) {
      at = tokens_.Take(taken);
      continue;
    }
    int32_t index = 0;
    double value = 0;
    const char* stop = ParseIndexQuickly(at, end, index);
    if (stop != nullptr) stop = *stop == ':' ? ParseQuickly(stop + 1, end, '.', value) : nullptr;
    at = stop != nullptr && EndsToken(*stop) ? stop : ParseUnusualEntry(at, index, value);
    if (index != kNoIndex) add(index, value);
  }
  rows.values.resize(size);
  rows.indices.resize(size);
  rows.EndRow();
  if (!ascends) SortRow(first, rows);
  return at;
}

[[gnu::noinline]] const char* LibsvmParser::ParseUnusualEntry(const char* at, int32_t& index,
                                                              double& value) {
  const std::string_view token = TokenAt(at);
  const size_t colon = token.find(':');
  index = kNoIndex;
  if (token.starts_with("qid:")) return at + token.size();
  if (colon == std::string_view::npos) Fail(token, "an entry must be index:value");
  const auto [stop, error] = std::from_chars(at, at + colon, index);
  if (error != std::errc() || stop != at + colon || index < 0) {
    Fail(token,
         fmt::format("the index must be a whole number from 0 to the limit of {}", INT32_MAX));
  }
  const std::optional<double> number = ParsePlainNumber(token.substr(colon + 1));
  if (!number) Fail(token, "the value must be a finite number");
  value = *number;
  if (rounded_.empty() && IsRounded(token.substr(colon + 1), value))
    rounded_ = token.substr(colon + 1);
  return at + token.size();
}

[[gnu::noinline]] void LibsvmParser::SortRow(size_t first, MatrixBuffer& rows) const {
  std::vector<std::pair<int32_t, double>> entries;
  for (size_t k = first; k < rows.values.size(); ++k)
    entries.emplace_back(rows.indices[k], rows.values[k]);
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (size_t k = 0; k < entries.size(); ++k) {
    if (k > 0 && entries[k].first == entries[k - 1].first) {
      Fail(fmt::format("{}:{}", entries[k].first, entries[k].second),
           "the index appears twice in this row; keep one");
    }
    std::tie(rows.indices[first + k], rows.values[first + k]) = entries[k];
  }
}

void LibsvmParser::Fail(std::string_view token, std::string_view cause) const {
  throw LineError(Code::kBadCell, line_, std::nullopt, std::string(cause), std::string(token));
}

class LibsvmSource : public TextSource {
 public:
  explicit LibsvmSource(std::unique_ptr<ChunkReader> text)
      : TextSource(std::move(text), {.is_indexed = true}) {}

  std::unique_ptr<ChunkParser> MakeParser(const ReadPlan& plan) override {
    return std::make_unique<LibsvmParser>(*text_, plan);
  }
};

}  // namespace

bool LooksLikeLibsvm(std::string_view sample) {
  size_t entries = 0;
  size_t others = 0;
  FieldCursor cursor(sample, kBlanks);
  while (!cursor.done() && entries + others < 2000) {
    const char* at = SkipBlanks(cursor.SkipLine().data());
    // After a number, even a broken entry shows what the file is meant to be.
    const bool starts_with_number = ParsePlainNumber(TokenAt(at)).has_value();
    for (bool is_label = true; !EndsRow(*at); is_label = false) {
      const std::string_view token = TokenAt(at);
      const bool is_entry = IsEntry(token) || (starts_with_number && token.contains(':'));
      entries += static_cast<size_t>(is_entry);
      others += static_cast<size_t>(!is_entry && (!is_label || token.contains(';')));
      at = SkipBlanks(at + token.size());
    }
  }
  return entries > others;
}

std::unique_ptr<SourceReader> OpenLibsvm(std::unique_ptr<ChunkReader> text) {
  return std::make_unique<LibsvmSource>(std::move(text));
}

}  // namespace novikoff
