// Tags that mark spans: BIO, BIOES, and their other spellings BILOU and BMES.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sequence/tag_weights.h"

namespace novikoff {

struct TagSpan {
  size_t begin;
  size_t end;
  std::string_view type;

  bool operator==(const TagSpan&) const = default;
};

// It refers to the names, which must outlive it.
class SpanScheme {
 public:
  explicit SpanScheme(const std::vector<std::string>& names);

  // Whether the names are O, or a letter of the schemes with or without a type, and some begin or
  // continue a span. Among names with types there may be a few strays, which count as O.
  bool has_spans() const { return has_spans_; }
  const std::vector<std::string>& strays() const { return strays_; }
  // As BIOES has, and BIO has not.
  bool has_ends() const { return has_ends_; }

  // By conlleval's rules, which read an ill-formed sequence too.
  std::vector<TagSpan> SpansOf(std::span<const int32_t> tags) const;
  bool EndsSpan(int32_t tag) const { return Parsed(tag).role == 'E' || Parsed(tag).role == 'S'; }

  // The count of names stands for the start and the end.
  bool MayFollow(size_t before, size_t after) const;
  void Forbid(TagWeights& weights) const;

 private:
  struct Name {
    // B, I, O, E or S.
    char role = 'O';
    std::string_view type = {};
  };

  const Name& Parsed(int32_t tag) const { return names_[static_cast<size_t>(tag)]; }

  std::vector<Name> names_;
  std::vector<std::string> strays_;
  bool has_spans_ = false;
  bool has_ends_ = false;
};

// Whether the tags keep to their scheme, but for slips. In IOB1, most spans begin with I.
bool KeepToScheme(const Sequences& sequences, const SpanScheme& scheme);

// Each token's tag is a place in its own list of names.
TagEvaluation CompareTags(const Sequences& gold, const Tagger& tagger,
                          std::span<const int32_t> predicted);

}  // namespace novikoff
