#include "sequence/spans.h"

#include <algorithm>

namespace novikoff {
namespace {

double Ratio(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::span<const int32_t> TagsOf(const Sequences& sequences, size_t k,
                                std::span<const int32_t> all) {
  return all.subspan(sequences.start(k), sequences.start(k + 1) - sequences.start(k));
}

}  // namespace

SpanScheme::SpanScheme(const std::vector<std::string>& names) {
  bool has_inner = false;
  size_t typed = 0;
  for (const std::string_view name : names) {
    const size_t letter = name.empty() ? 8 : std::string_view("BIOESMLU").find(name[0]);
    const bool is_known =
        letter < 8 && (name.size() == 1 || (name[0] != 'O' && (name[1] == '-' || name[1] == '_')));
    if (!is_known) strays_.emplace_back(name);
    typed += static_cast<size_t>(is_known && name.size() > 2);
    const char role = is_known ? "BIOESIES"[letter] : 'O';
    names_.push_back({role, name.substr(std::min<size_t>(2, name.size()))});
    has_inner = has_inner || role == 'B' || role == 'I' || (is_known && name.size() > 2);
    has_ends_ = has_ends_ || role == 'E' || role == 'S';
  }
  has_spans_ = has_inner && (strays_.empty() || typed > strays_.size());
  names_.emplace_back();
}

std::vector<TagSpan> SpanScheme::SpansOf(std::span<const int32_t> tags) const {
  std::vector<TagSpan> spans;
  Name before;
  for (size_t t = 0; t < tags.size(); before = Parsed(tags[t++])) {
    const Name& own = Parsed(tags[t]);
    if (own.role == 'O') continue;
    const bool goes_on = (before.role == 'B' || before.role == 'I') &&
                         (own.role == 'I' || own.role == 'E') && before.type == own.type;
    if (!goes_on) spans.push_back({t, t, own.type});
    ++spans.back().end;
  }
  return spans;
}

bool SpanScheme::MayFollow(size_t before, size_t after) const {
  const bool is_open = names_[before].role == 'B' || names_[before].role == 'I';
  if (names_[after].role == 'I' || names_[after].role == 'E')
    return is_open && names_[before].type == names_[after].type;
  return !is_open || !has_ends_;
}

void SpanScheme::Forbid(TagWeights& weights) const {
  for (size_t before = 0; before <= weights.tags; ++before) {
    for (size_t after = 0; after <= weights.tags; ++after) {
      if (!MayFollow(before, after)) weights.SetTransition(before, after, TagWeights::kForbidden);
    }
  }
}

bool KeepToScheme(const Sequences& sequences, const SpanScheme& scheme) {
  const size_t outside = sequences.tag_names().size();
  size_t spans = 0;
  size_t slips = 0;
  for (size_t k = 0; k < sequences.size() && scheme.has_spans(); ++k) {
    const std::span<const int32_t> tags = TagsOf(sequences, k, sequences.tags());
    for (const TagSpan& span : scheme.SpansOf(tags)) {
      ++spans;
      slips +=
          static_cast<size_t>(!scheme.MayFollow(outside, static_cast<size_t>(tags[span.begin])) ||
                              !scheme.MayFollow(static_cast<size_t>(tags[span.end - 1]), outside));
    }
  }
  return 2 * slips < spans;
}

TagEvaluation CompareTags(const Sequences& gold, const Tagger& tagger,
                          std::span<const int32_t> predicted) {
  const SpanScheme gold_scheme(gold.tag_names());
  const SpanScheme scheme(tagger.tags);
  TagEvaluation result = {gold.size(), gold.tokens(), 0, scheme.has_spans(), {}};
  std::map<std::string_view, SpanCounts> counts;
  std::vector<SpanCounts> by_gold(gold.tag_names().size());
  std::vector<uint64_t> by_predicted(tagger.tags.size());
  for (size_t t = 0; t < gold.tokens(); ++t) {
    const auto own = static_cast<size_t>(gold.tags()[t]);
    const auto other = static_cast<size_t>(predicted[t]);
    const bool is_right = gold.tag_names()[own] == tagger.tags[other];
    result.errors += static_cast<uint64_t>(!is_right);
    by_gold[own].right += static_cast<uint64_t>(is_right);
    ++by_gold[own].gold;
    ++by_predicted[other];
  }
  for (size_t k = 0; k < gold.size() && result.has_spans; ++k) {
    const std::vector<TagSpan> found = scheme.SpansOf(TagsOf(gold, k, predicted));
    for (const TagSpan& span : found) ++counts[span.type].predicted;
    for (const TagSpan& span : gold_scheme.SpansOf(TagsOf(gold, k, gold.tags()))) {
      const auto same = std::ranges::lower_bound(found, span.begin, {}, &TagSpan::begin);
      ++counts[span.type].gold;
      counts[span.type].right += static_cast<uint64_t>(same != found.end() && *same == span);
    }
  }
  if (!result.has_spans) {
    for (size_t k = 0; k < by_gold.size(); ++k) counts[gold.tag_names()[k]] = by_gold[k];
    for (size_t k = 0; k < by_predicted.size(); ++k) {
      if (by_predicted[k] > 0) counts[tagger.tags[k]].predicted = by_predicted[k];
    }
  }
  for (const auto& [type, own] : counts) result.by_type.emplace(type, own);
  return result;
}

double SpanCounts::precision() const { return Ratio(right, predicted); }
double SpanCounts::recall() const { return Ratio(right, gold); }
double SpanCounts::f1() const { return Ratio(2 * right, gold + predicted); }

double TagEvaluation::accuracy() const { return Ratio(tokens - errors, tokens); }

void TagEvaluation::Merge(const TagEvaluation& other) {
  sequences += other.sequences;
  tokens += other.tokens;
  errors += other.errors;
  has_spans = has_spans || other.has_spans;
  for (const auto& [type, counts] : other.by_type) {
    SpanCounts& own = by_type[type];
    own = {own.gold + counts.gold, own.predicted + counts.predicted, own.right + counts.right};
  }
}

SpanCounts TagEvaluation::all_spans() const {
  SpanCounts all;
  for (const auto& [type, own] : by_type)
    all = {all.gold + own.gold, all.predicted + own.predicted, all.right + own.right};
  return all;
}

}  // namespace novikoff
