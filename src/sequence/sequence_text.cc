#include "sequence/sequence_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "novikoff/error.h"
#include "sources/bytes/chunks.h"

namespace novikoff {
namespace {

using Format = SequenceLayout::Format;
using Fields = std::vector<std::string_view>;

constexpr size_t kConllUFields = 10;

bool IsBlankByte(char c) { return c == ' ' || c == '\t'; }

std::string_view WithoutBlanks(std::string_view text) {
  while (!text.empty() && IsBlankByte(text.back())) text.remove_suffix(1);
  while (!text.empty() && IsBlankByte(text.front())) text.remove_prefix(1);
  return text;
}

void SplitFields(std::string_view line, bool at_tabs, Fields& fields) {
  fields.clear();
  for (size_t begin = 0, end = 0; begin < line.size(); begin = end + 1) {
    for (end = begin; end < line.size() && line[end] != '\t' && (at_tabs || line[end] != ' ');)
      ++end;
    const std::string_view field = WithoutBlanks(line.substr(begin, end - begin));
    if (at_tabs || !field.empty()) fields.push_back(field);
  }
}

// Whether a line is no token. '#' is a word too, so a comment must stand before a sequence, and
// have the wrong count of fields or look like "# id = 1".
bool IsRemark(std::string_view line, bool is_between, bool is_ragged) {
  if (line[0] != '#') return line.starts_with("-DOCSTART-");
  return is_between && (is_ragged || line.find(" = ") != std::string_view::npos);
}

bool IsDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

// Up to a thousand of the first lines that surely are tokens, and whether a blank one parts any.
std::pair<Fields, bool> SampleLines(std::string_view sample, bool skips_hashes = true) {
  const std::string_view all = sample;
  Fields lines;
  bool has_breaks = false;
  for (bool is_after_blank = false; !sample.empty() && (lines.size() < 1000 || !has_breaks);) {
    const std::string_view line = WithoutBlanks(TakeLine(sample));
    has_breaks = has_breaks || (is_after_blank && !line.empty());
    is_after_blank = line.empty() && !lines.empty();
    if (!line.empty() && !IsRemark(line, true, skips_hashes) && lines.size() < 1000)
      lines.push_back(line);
  }
  return lines.empty() && skips_hashes ? SampleLines(all, false) : std::pair(lines, has_breaks);
}

// A table's rows have the same count of commas, or a number for each feature under a header.
bool LooksLikeTable(const Fields& lines, bool has_tabs) {
  for (const char mark : {',', ';'}) {
    const auto marks = [&](std::string_view line) { return std::ranges::count(line, mark) > 0; };
    if (lines.size() > 1 && std::ranges::all_of(lines, marks)) return true;
  }
  Fields fields;
  const auto has_numbers = [&](std::string_view line) {
    SplitFields(line, has_tabs, fields);
    return std::any_of(fields.begin(), fields.end() - 1,
                       [](auto field) { return ParsePlainNumber(field).has_value(); });
  };
  return lines.size() > 2 && std::all_of(lines.begin() + 1, lines.end(), has_numbers);
}

// Whether most lines are a word, or a word and something like a tag, and not a sentence.
bool HasTokenLines(const Fields& lines, bool has_tabs, const Tagger& tagger) {
  Fields fields;
  return 2 * std::ranges::count_if(lines,
                                   [&](std::string_view line) {
                                     SplitFields(line, has_tabs, fields);
                                     return fields.size() == 1 || fields.back() == "_" ||
                                            fields.back() == "?" ||
                                            (fields.size() == 2 && has_tabs) ||
                                            (std::ranges::count(tagger.tags, fields.back()) > 0 &&
                                             (fields.size() == 2 || fields.back().size() > 1 ||
                                              fields.back() == "O"));
                                   }) >
         std::ssize(lines);
}

void AddTokenLine(const SequenceLayout& layout, const Fields& fields, Sequences& sequences,
                  std::vector<std::string_view>* places) {
  if (fields.size() != layout.fields) {
    throw DataError(fmt::format("it has {} column(s), where the file's other lines have {}",
                                fields.size(), layout.fields));
  }
  // A multiword token, such as 1-2, and an empty node, such as 8.1, have no tag.
  const bool is_conll_u = layout.format == Format::kConllU;
  if (is_conll_u && !IsDigits(fields[0])) return;
  for (size_t k = 0; k < layout.columns; ++k) sequences.AddCell(fields[is_conll_u ? 1 : k]);
  const std::string_view tag = layout.tag_field < fields.size()
                                   ? fields[layout.tag_field]
                                   : fields.back().substr(fields.back().size());
  layout.with_tags ? sequences.EndToken(tag) : sequences.EndToken();
  if (places != nullptr) places->push_back(tag);
}

}  // namespace

size_t SequenceLayout::WholeSequences(std::string_view text) const {
  if (format == Format::kSentences || format == Format::kCharacters) return WholeLines(text);
  for (size_t end = WholeLines(text); end > 0;) {
    size_t begin = end - (text.substr(0, end).ends_with("\r\n") ? 2 : 1);
    const size_t line_end = begin;
    while (begin > 0 && !IsLineEnd(text[begin - 1])) --begin;
    if (WithoutBlanks(text.substr(begin, line_end - begin)).empty()) return end;
    end = begin;
  }
  return 0;
}

SequenceLayout FindSequenceLayout(std::string name, std::string_view sample, TokenKind kind,
                                  const Tagger* tagger, std::string_view label, bool with_tags) {
  SequenceLayout layout = {.name = std::move(name), .with_tags = with_tags};
  const auto [lines, has_breaks] = SampleLines(sample);
  const auto fail = [&, first = lines.empty() ? sample.data()
                                              : lines[0].data()](std::string_view cause) {
    size_t line = 1;
    for (std::string_view rest = sample; TakeLine(rest), rest.data() <= first && !rest.empty();)
      ++line;
    ThrowAtLine(Code::kBadFile, {layout.name, line}, cause);
  };
  if (kind == TokenKind::kFeatures)
    fail("the model takes the features that a program gave it, and no file");
  layout.has_tabs =
      2 * std::ranges::count_if(
              lines, [](auto line) { return line.find('\t') != std::string_view::npos; }) >
      std::ssize(lines);
  std::map<size_t, size_t> counts = {
      {tagger == nullptr ? 2 : tagger->columns + (with_tags ? 1 : 0), 0}};
  Fields fields;
  for (const std::string_view line : lines) {
    SplitFields(line, layout.has_tabs, fields);
    ++counts[fields.size()];
  }
  layout.fields =
      std::ranges::max_element(counts, {}, [](auto count) { return count.second; })->first;
  const bool is_conll_u =
      layout.has_tabs && layout.fields == kConllUFields && lines[0].starts_with('1');
  if (kind == TokenKind::kCharacters) {
    if (is_conll_u)
      fail(
          "this is CoNLL-U, but segmenting needs a sentence on each line, with blanks between its "
          "words");
    layout.format = Format::kCharacters;
    return layout;
  }
  if (is_conll_u) {
    const std::string field = Fold(!label.empty()      ? label
                                   : tagger != nullptr ? tagger->label
                                                       : "upos");
    if (field != "upos" && field != "xpos")
      throw OptionError("in CoNLL-U, " + Mention(Option::kLabel) + " is upos or xpos");
    layout.format = Format::kConllU;
    layout.tag_field = field == "upos" ? 3 : 4;
    return layout;
  }
  if (!label.empty())
    throw OptionError(Mention(Option::kLabel) +
                      " is for CoNLL-U; in other files of sequences the tag is last");
  if (!has_breaks && with_tags && LooksLikeTable(lines, layout.has_tabs)) {
    fail(
        fmt::format("this looks like a table, with no blank lines; {} needs a token and its tag on "
                    "each line, and a blank line after each sequence",
                    Mention(Option::kSequences)));
  }
  if (tagger != nullptr && !with_tags && tagger->columns == 1 && !lines.empty() &&
      !HasTokenLines(lines, layout.has_tabs, *tagger)) {
    layout.format = Format::kSentences;
    return layout;
  }
  layout.tag_field = layout.columns = tagger != nullptr ? tagger->columns : layout.fields - 1;
  if (layout.columns == 0) fail("it has one column, but needs a token and then its tag");
  if (layout.fields != layout.columns + 1 && (with_tags || layout.fields != layout.columns)) {
    fail(fmt::format("it has {} column(s), but the model needs {}, and then {} tag", layout.fields,
                     layout.columns, with_tags ? "the" : "perhaps a"));
  }
  return layout;
}

void ParseSequences(const SequenceLayout& layout, std::string_view text, size_t first_line,
                    Sequences& sequences, std::vector<std::string_view>* places) {
  const auto is_between = [&] { return sequences.start(sequences.size()) == sequences.tokens(); };
  const bool is_text = IsText(text);
  Fields fields;
  size_t number = first_line;
  try {
    for (; !text.empty(); ++number) {
      const std::string_view line = WithoutBlanks(TakeLine(text));
      if (!is_text && !IsText(line))
        throw DataError("it is not UTF-8 text; name its encoding with " +
                        Mention(Option::kEncoding));
      if (layout.format == Format::kCharacters) {
        sequences.AddWords(line);
        if (!layout.with_tags || !is_between()) sequences.EndSequence();
        continue;
      }
      SplitFields(line, layout.has_tabs && layout.format != Format::kSentences, fields);
      if (layout.format == Format::kSentences) {
        for (const std::string_view word : fields) {
          sequences.AddCell(word);
          sequences.EndToken();
        }
      } else if (!line.empty()) {
        // A line that was typed in by hand may have blanks for its tabs.
        if (fields.size() != layout.fields && layout.has_tabs) SplitFields(line, false, fields);
        const bool may_be_token =
            fields.size() == layout.fields && layout.format == Format::kColumns;
        if (!IsRemark(line, is_between() || layout.format == Format::kConllU, !may_be_token))
          AddTokenLine(layout, fields, sequences, places);
        continue;
      }
      if (!is_between()) sequences.EndSequence();
    }
  } catch (const DataError& error) {
    ThrowAtLine(error.message().code == Code::kOverLimit ? Code::kOverLimit : Code::kBadFile,
                {layout.name, number}, error.message().pattern);
  }
  if (!is_between()) sequences.EndSequence();
}

std::string FillInTags(const SequenceLayout& layout, std::string_view text, size_t first_line,
                       const Tagger& tagger, const Context& context) {
  Sequences sequences(tagger.kind);
  std::vector<std::string_view> places;
  ParseSequences(layout, text, first_line, sequences, &places);
  const std::vector<int32_t> tags = Tag(tagger, sequences, context);
  const auto name_of = [&](size_t token) -> const auto& {
    return tagger.tags[static_cast<size_t>(tags[token])];
  };

  std::string filled;
  filled.reserve(2 * text.size());
  if (layout.format == Format::kColumns || layout.format == Format::kConllU) {
    const char* done = text.data();
    for (size_t token = 0; token < tags.size(); ++token) {
      filled.append(done, places[token].begin());
      if (layout.tag_field == layout.fields)
        filled += layout.has_tabs || layout.fields == 1 ? '\t' : ' ';
      filled += name_of(token);
      done = places[token].end();
    }
    return filled.append(done, text.end());
  }
  for (size_t k = 0; k < sequences.size(); ++k) {
    if (layout.format == Format::kCharacters) {
      for (const std::string_view word : WordsOf(tagger, sequences, k, tags))
        (filled += word) += ' ';
      if (filled.ends_with(' ')) filled.pop_back();
    } else {
      for (size_t token = sequences.start(k); token < sequences.start(k + 1); ++token)
        (((filled += sequences.cell(token)) += '\t') += name_of(token)) += '\n';
    }
    filled += '\n';
  }
  return filled;
}

}  // namespace novikoff
