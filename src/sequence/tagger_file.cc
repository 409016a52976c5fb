// A tagger in the model file. docs/model-file.md describes it.
#include <algorithm>
#include <cmath>

#include "model/stored_file.h"
#include "sequence/spans.h"

namespace novikoff {
namespace {

constexpr std::array<std::string_view, 3> kTokenKinds = {"words", "characters", "features"};

// A list of JSON numbers would be three times as long, and ten times as slow to read. Each digit
// has five bits, the lowest first, and is from '#' on if it is a number's last and from ']' on if
// not.
void PackNumber(uint64_t number, std::string& text) {
  for (; number >= 32; number >>= 5U) text += static_cast<char>(']' + (number & 31U));
  text += static_cast<char>('#' + number);
}

uint64_t UnpackNumber(std::string_view& text, uint64_t most) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 60 && !text.empty(); shift += 5) {
    const bool is_last = text[0] < ']';
    const auto digit = static_cast<uint64_t>(text[0] - (is_last ? '#' : ']'));
    text.remove_prefix(1);
    number |= digit << shift;
    if (digit >= 32 || number > most) break;
    if (is_last) return number;
  }
  throw DataError("its weights are damaged");
}

// In units, with the sign in the lowest bit.
void PackWeight(float weight, std::string& text) {
  PackNumber(2 * static_cast<uint64_t>(std::abs(weight) / kTagWeightUnit) + (weight < 0 ? 1 : 0),
             text);
}

float UnpackWeight(std::string_view& text) {
  const uint64_t number = UnpackNumber(text, uint64_t{1} << 56U);
  return static_cast<float>(number >> 1U) * (number % 2 == 0 ? kTagWeightUnit : -kTagWeightUnit);
}

std::string PackFeatures(const TagWeights& weights) {
  std::string text;
  for (size_t feature = 1; feature < weights.features.size(); ++feature) {
    PackNumber(weights.features.key(feature), text);
    weights.ForEachWeight(feature, [&](size_t tag, size_t index) {
      if (weights.values[index] == 0) return;
      PackNumber(tag + 1, text);
      PackWeight(weights.values[index], text);
    });
    PackNumber(0, text);
  }
  return text;
}

void UnpackFeatures(std::string_view text, size_t count, TagWeights& weights) {
  if (count > text.size()) throw DataError("its weights are cut short");
  weights.Grow(count + 1);
  std::vector<uint64_t> keys;
  while (keys.size() < count) {
    keys.push_back(UnpackNumber(text, (uint64_t{1} << kKeyBits) - 1));
    while (const uint64_t tag = UnpackNumber(text, weights.tags)) {
      const size_t index = weights.IndexOf(keys.size(), tag - 1);
      weights.values[index] = UnpackWeight(text);
    }
  }
  weights.features.Insert(keys, Buffer<uint32_t>(keys.size()).data());
  if (!text.empty() || weights.features.size() != count + 1)
    throw DataError("its weights do not match its count of features");
}

Tagger ReadTagger(const JsonValue& root) {
  const auto* kind = std::ranges::find(kTokenKinds, root["tokens"].Text());
  if (kind == kTokenKinds.end()) root["tokens"].Fail("words, characters or features");
  Tagger tagger = {static_cast<TokenKind>(kind - kTokenKinds.begin()),
                   root["columns"].Count(kMostTokenColumns),
                   root["tags"].Texts(),
                   root["is_constrained"].Flag(),
                   root["label"].Text(),
                   {}};
  if (tagger.columns == 0 || (tagger.kind != TokenKind::kWords && tagger.columns > 1))
    root["columns"].Fail("the cells of a token");
  if (tagger.tags.empty() || tagger.tags.size() > kMostTags) root["tags"].Fail("1 to 1,024 tags");

  const auto weights = std::make_shared<TagWeights>(tagger.tags.size());
  const std::string transitions = root["transitions"].Text();
  std::string_view rest = transitions;
  const size_t ends = weights->tags + 1;
  for (size_t k = 0; k < ends * ends - 1; ++k)
    weights->SetTransition(k / ends, k % ends, UnpackWeight(rest));
  if (!rest.empty()) root["transitions"].Fail("one for each pair of tags");
  if (tagger.is_constrained) SpanScheme(tagger.tags).Forbid(*weights);
  UnpackFeatures(root["weights"].Text(), root["feature_count"].Count(UINT32_MAX), *weights);
  tagger.weights = weights;
  return tagger;
}

}  // namespace

std::string TaggerToJson(const Tagger& tagger) {
  const TagWeights& weights = *tagger.weights;
  std::string transitions;
  const size_t ends = weights.tags + 1;
  for (size_t k = 0; k < ends * ends - 1; ++k) {
    const float weight = weights.Transition(k / ends, k % ends);
    PackWeight(weight == TagWeights::kForbidden ? 0 : weight, transitions);
  }
  JsonWriter json(1);
  json.Object([&] {
    WriteHeading(json, "model", {}, true);
    json.Field("type", "tagger");
    json.Field("tokens", kTokenKinds[static_cast<size_t>(tagger.kind)]);
    json.Field("columns", tagger.columns);
    json.Field("tags", tagger.tags);
    json.Field("is_constrained", tagger.is_constrained);
    json.Field("label", tagger.label);
    json.Field("feature_count", tagger.feature_count());
    json.Field("transitions", transitions);
    // Its digits need no escapes.
    json.Key("weights").Raw('"' + PackFeatures(weights) + '"');
  });
  return json.Take();
}

void SaveTagger(const Tagger& tagger, const std::filesystem::path& path) {
  WriteFileAtomically(path, TaggerToJson(tagger));
}

ModelOrTagger ModelOrTaggerFromJson(std::string_view json) {
  const JsonValue root = ParseStored(json, "model");
  if (root["type"].Text() == "tagger") return ReadTagger(root);
  return ReadModel(root);
}

ModelOrTagger LoadModelOrTagger(const std::filesystem::path& path) {
  return LoadStored(path, "model", ModelOrTaggerFromJson);
}

}  // namespace novikoff
