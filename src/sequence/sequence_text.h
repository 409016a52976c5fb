// The text formats of sequences: finding which a file has, parsing it, and filling in its tags.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "novikoff/sequence.h"

namespace novikoff {

struct SequenceLayout {
  enum class Format {
    // A token on each line, and a blank line after each sequence.
    kColumns,
    kConllU,
    // A sequence on each line: of tokens between blanks, or of characters.
    kSentences,
    kCharacters,
  };

  std::string name;
  Format format = Format::kColumns;
  // Whether only tabs part the columns, so that a cell may have blanks.
  bool has_tabs = false;
  // Those of a line, and those of them that a token's cells come from.
  size_t fields = 0;
  size_t columns = 1;
  // 1 if the tokens are numbered.
  size_t word_field = 0;
  // `fields` if there is none.
  size_t tag_field = 0;
  bool with_tags = false;

  // The size of the longest start of `text` that is whole sequences.
  size_t WholeSequences(std::string_view text) const;
};

// `sample` is the file's start. Without a tagger the file is for training.
SequenceLayout FindSequenceLayout(std::string name, std::string_view sample, TokenKind kind,
                                  const Tagger* tagger, std::string_view label, bool with_tags);

// Adds the sequences of some whole lines. Unless `places` is null, it gets the text that each
// token's tag is to replace.
void ParseSequences(const SequenceLayout& layout, std::string_view text, size_t first_line,
                    Sequences& sequences, std::vector<std::string_view>* places = nullptr);

// Those lines with the tagger's tags.
std::string FillInTags(const SequenceLayout& layout, std::string_view text, size_t first_line,
                       const Tagger& tagger, const Context& context);

}  // namespace novikoff
