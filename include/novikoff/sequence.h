// Tagging and segmenting text with Collins's structured perceptron. docs/text.md is the guide.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "novikoff/context.h"
#include "novikoff/model.h"

namespace novikoff {

inline constexpr size_t kMostTags = 1024;
inline constexpr size_t kMostTokenColumns = 32;

// What a token's cells are: a word and any further columns; one character of a text to segment; or
// the names of the caller's own features.
enum class TokenKind { kWords, kCharacters, kFeatures };

// Sequences of tokens, with or without their tags. Text is UTF-8.
class Sequences {
 public:
  explicit Sequences(TokenKind kind = TokenKind::kWords) : kind_(kind) {}

  // A token is its cells, and then EndToken. Only a feature may have a value.
  void AddCell(std::string_view text, float value = 1);
  // Throws DataError if its count of cells differs from the others', unless they are features.
  void EndToken();
  // Give every token a tag, or none.
  void EndToken(std::string_view tag);
  void EndSequence() { starts_.push_back(tokens()); }

  // For kCharacters: a token for each character but the blanks. They are tagged as words, which end
  // at each blank and at the end of the text.
  void AddWords(std::string_view text);
  // A copy of another's sequence.
  void Add(const Sequences& other, size_t sequence);

  TokenKind kind() const { return kind_; }
  size_t size() const { return starts_.size() - 1; }
  size_t tokens() const { return first_cells_.size() - 1; }
  // A sequence's first token. With size(), the count of tokens.
  size_t start(size_t sequence) const { return starts_[sequence]; }
  size_t cell_count(size_t token) const { return first_cells_[token + 1] - first_cells_[token]; }
  std::string_view cell(size_t token, size_t k = 0) const {
    const size_t at = first_cells_[token] + k;
    return {text_.data() + cell_starts_[at], cell_starts_[at + 1] - cell_starts_[at]};
  }
  float value(size_t token, size_t k) const { return values_[first_cells_[token] + k]; }
  // Each token's place in `tag_names`. Empty without tags.
  const std::vector<int32_t>& tags() const { return tags_; }
  const std::vector<std::string>& tag_names() const { return tag_names_; }

 private:
  TokenKind kind_;
  std::string text_;
  std::vector<size_t> cell_starts_ = {0};
  std::vector<float> values_;
  std::vector<size_t> first_cells_ = {0};
  std::vector<size_t> starts_ = {0};
  std::vector<int32_t> tags_;
  std::vector<std::string> tag_names_;
  // A hash table of places in `tag_names_`, each plus 1.
  std::vector<uint16_t> tag_slots_;
};

// The library's own.
struct TagWeights;

struct Tagger {
  TokenKind kind = TokenKind::kWords;
  // The cells of a token, unless they are features.
  size_t columns = 1;
  std::vector<std::string> tags;
  // Whether tags such as B-NP and I-NP may follow each other only as their scheme allows.
  bool is_constrained = false;
  // The field that it fills in a CoNLL-U file.
  std::string label = "upos";
  std::shared_ptr<const TagWeights> weights;

  size_t feature_count() const;
};

struct TaggerOptions {
  // By default 8, and up to 40 on a small corpus.
  std::optional<uint64_t> epochs = {};
  // What the right tags must lead by, for each token on which a rival differs.
  double margin = 20;
  uint64_t seed = 0;
};

// It carries on from `start`, if that is given, and adds any new tags.
Tagger TrainTagger(const Sequences& sequences, const TaggerOptions& options = {},
                   const Context& context = {}, const Tagger* start = nullptr);

// Each token's place in the tagger's tags.
std::vector<int32_t> Tag(const Tagger& tagger, const Sequences& sequences,
                         const Context& context = {});

// One sequence's words, from a segmenter's tags for all. A blank in the text ends a word too.
std::vector<std::string_view> WordsOf(const Tagger& segmenter, const Sequences& sequences,
                                      size_t sequence, std::span<const int32_t> tags);

struct SpanCounts {
  uint64_t gold = 0;
  uint64_t predicted = 0;
  uint64_t right = 0;

  // Each is 0 with nothing to divide by.
  double precision() const;
  double recall() const;
  double f1() const;
};

struct TagEvaluation {
  uint64_t sequences = 0;
  uint64_t tokens = 0;
  uint64_t errors = 0;
  // Whether the tags mark spans, which are then counted by conlleval's rules. Otherwise each token
  // is a span of its own.
  bool has_spans = false;
  std::map<std::string, SpanCounts> by_type;

  void Merge(const TagEvaluation& other);
  double accuracy() const;
  SpanCounts all_spans() const;
};

TagEvaluation Evaluate(const Tagger& tagger, const Sequences& gold, const Context& context = {});
TagEvaluation CrossValidate(const Sequences& sequences, uint32_t folds,
                            const TaggerOptions& options = {}, const Context& context = {});

struct TokenExplanation {
  std::string token;
  int32_t tag = 0;
  // The best other tag, with the neighbours' as they are.
  int32_t runner_up = 0;
  // What each feature, and the neighbours' tags, add to the lead over it. Largest first.
  std::vector<std::pair<std::string, double>> contributions = {};

  double lead() const;
};

std::vector<TokenExplanation> Explain(const Tagger& tagger, const Sequences& sequences,
                                      size_t sequence);

// A CoNLL column file, a CoNLL-U file, or sentences, one to a line. It may be compressed.
struct SequenceFile {
  std::filesystem::path path;
  std::string encoding = {};
  // In CoNLL-U, "upos" or "xpos". By default the tagger's, or "upos".
  std::string label = {};
};

// With their tags. `kind` is kWords or kCharacters.
Sequences ReadSequences(const SequenceFile& file, TokenKind kind, const Context& context = {});
// As the tagger needs them. Without `with_tags` they may be plain sentences.
Sequences ReadSequences(const SequenceFile& file, const Tagger& tagger, bool with_tags,
                        const Context& context = {});

// Both stream. The first passes `write` the file's text with the tags filled in, piece by piece.
void TagFile(const Tagger& tagger, const SequenceFile& file,
             const std::function<void(std::string_view)>& write, const Context& context = {});
TagEvaluation Evaluate(const Tagger& tagger, const SequenceFile& file, const Context& context = {});

struct TaggerRun {
  // The file's.
  std::string name;
  Tagger tagger;
  size_t sequences = 0;
  size_t tokens = 0;
  uint64_t epochs = 0;
  std::optional<TagEvaluation> test = {};
  std::optional<TagEvaluation> cross_validation = {};
};

// All of `novikoff train --sequences`. `test` may be null, and `folds` 0.
TaggerRun TrainTagger(const SequenceFile& file, TokenKind kind, const TaggerOptions& options,
                      const SequenceFile* test, uint32_t folds, const Context& context = {});

// The model file (docs/model-file.md).
std::string TaggerToJson(const Tagger& tagger);
void SaveTagger(const Tagger& tagger, const std::filesystem::path& path);
using ModelOrTagger = std::variant<Model, Tagger>;
ModelOrTagger ModelOrTaggerFromJson(std::string_view json);
ModelOrTagger LoadModelOrTagger(const std::filesystem::path& path);

}  // namespace novikoff
