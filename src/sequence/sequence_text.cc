#include "sequence/sequence_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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
  return is_between && (is_ragged || line.starts_with("# id ") || line.contains(" = "));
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
    const auto marks = [&](std::string_view line) { return std::ranges::contains(line, mark); };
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

template <class Test>
double ShareOfLines(const Fields& lines, bool has_tabs, const Test& test) {
  Fields fields;
  const auto passes = [&](std::string_view line) {
    SplitFields(line, has_tabs, fields);
    return test(fields);
  };
  return static_cast<double>(std::ranges::count_if(lines, passes)) /
         static_cast<double>(std::max<size_t>(lines.size(), 1));
}

bool IsTagOf(const Tagger& tagger, std::string_view field) {
  return std::ranges::contains(tagger.tags, field);
}

// Whether the lines are each a word, or a word and something like a tag, and not sentences. A
// sentence may end in a sign that is also a tag, as "." is.
bool HasTokenLines(const Fields& lines, bool has_tabs, bool has_breaks, const Tagger& tagger) {
  const auto is_tagged = [&](const Fields& fields) {
    const std::string_view last = fields.back();
    const bool is_tag = IsTagOf(tagger, last) && std::ranges::any_of(last, [](char c) {
                          return static_cast<uint8_t>(c) >= 0x80 || std::isalnum(c) != 0;
                        });
    return fields.size() == 2 ? has_tabs || last == "_" || is_tag
                              : is_tag && (last.size() > 1 || last == "O");
  };
  const auto is_word = [](const Fields& fields) { return fields.size() == 1; };
  return ShareOfLines(lines, has_tabs, is_tagged) > 0.5 ||
         ShareOfLines(lines, has_tabs, is_word) > (has_breaks ? 0.5 : 0.9);
}

// Whether the first column only counts each sequence's tokens.
bool AreNumbered(const Fields& lines, bool has_tabs) {
  double before = 0;
  const auto counts_on = [&](const Fields& fields) {
    const double number = IsDigits(fields[0]) ? ParsePlainNumber(fields[0]).value_or(NAN) : NAN;
    return number == std::exchange(before, number) + 1 || number <= 1;
  };
  const auto is_second = [](const Fields& fields) { return fields[0] == "2"; };
  return ShareOfLines(lines, has_tabs, counts_on) == 1 &&
         ShareOfLines(lines, has_tabs, is_second) > 0;
}

// Lines of text differ in their words and their commas, which those of a table or of tags do not.
bool HaveOneShape(const Fields& lines) {
  const auto shape = [](std::string_view line) {
    const bool ends_in_ascii = IsAscii(line.substr(line.find_last_of(" \t") + 1));
    return std::pair(std::ranges::count(line, ','),
                     ends_in_ascii ? std::ranges::count_if(line, IsBlankByte) : 0);
  };
  const auto share = [&](const auto& part) {
    return 10 * std::ranges::count_if(lines,
                                      [&](std::string_view line) {
                                        return part(shape(line)) > 0 &&
                                               part(shape(line)) == part(shape(lines.back()));
                                      }) >=
           9 * std::ssize(lines);
  };
  return lines.size() >= 10 &&
         (share([](auto own) { return own.first; }) || share([](auto own) { return own.second; }));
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
  for (size_t k = 0; k < layout.columns; ++k) sequences.AddCell(fields[layout.word_field + k]);
  const std::string_view tag = layout.tag_field < fields.size()
                                   ? fields[layout.tag_field]
                                   : fields.back().substr(fields.back().size());
  if (is_conll_u && layout.with_tags && layout.tag_field == 3 && tag == "_")
    throw DataError("the token has no UPOS; tag it, or take its sentence out");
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
      2 * std::ranges::count_if(lines, [](auto line) { return line.contains('\t'); }) >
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
      layout.fields == kConllUFields && !lines.empty() && lines[0].starts_with('1') &&
      (layout.has_tabs || ShareOfLines(lines, false, [](const Fields& own) {
                            return own.size() == kConllUFields && IsDigits(own[0].substr(0, 1)) &&
                                   (IsDigits(own[6]) || own[6] == "_");
                          }) > 0.9);
  if (kind == TokenKind::kCharacters) {
    if (is_conll_u || (with_tags && HaveOneShape(lines))) {
      fail(fmt::format(
          "this {}, but segmenting needs a sentence on each line, with blanks between its words",
          is_conll_u ? "is CoNLL-U" : "looks like a table"));
    }
    layout.format = Format::kCharacters;
    return layout;
  }
  // A tag that training lacked is only an error of the model's, but not if most are such.
  const auto check_tags = [&, &sampled = lines] {
    const auto is_foreign = [&](const Fields& own) {
      return layout.tag_field < own.size() && !IsTagOf(*tagger, own[layout.tag_field]) &&
             (with_tags || own[layout.tag_field] != "_");
    };
    if (tagger == nullptr || ShareOfLines(sampled, layout.has_tabs, is_foreign) <= 0.5) return;
    fail(
        fmt::format("the model takes {} column(s) and then a tag, but column {} has none of its "
                    "tags, which are {}",
                    tagger->columns, layout.tag_field + 1, ListOf(tagger->tags)));
  };
  if (is_conll_u) {
    const std::string field = Fold(!label.empty()      ? label
                                   : tagger != nullptr ? tagger->label
                                                       : "upos");
    if (field != "upos" && field != "xpos")
      throw OptionError("in CoNLL-U, " + Mention(Option::kLabel) + " is upos or xpos");
    layout.format = Format::kConllU;
    layout.word_field = 1;
    layout.tag_field = field == "upos" ? 3 : 4;
    if (with_tags) check_tags();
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
  if (layout.fields > (tagger != nullptr ? tagger->columns : 1) + (with_tags ? 1 : 0) &&
      AreNumbered(lines, layout.has_tabs)) {
    layout.word_field = 1;
  } else if (tagger != nullptr && !with_tags && tagger->columns == 1 && !lines.empty() &&
             !HasTokenLines(lines, layout.has_tabs, has_breaks, *tagger)) {
    layout.format = Format::kSentences;
    return layout;
  }
  layout.columns = tagger != nullptr ? tagger->columns : layout.fields - 1 - layout.word_field;
  layout.tag_field = layout.word_field + layout.columns;
  if (layout.columns == 0) fail("it has one column, but needs a token and then its tag");
  if (layout.fields != layout.tag_field + 1 && (with_tags || layout.fields != layout.tag_field)) {
    fail(fmt::format("it has {} column(s), but the model needs {}, and then {} tag", layout.fields,
                     layout.columns, with_tags ? "the" : "perhaps a"));
  }
  check_tags();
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
