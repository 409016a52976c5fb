#include "sources/arff/arff_tokens.h"

#include <algorithm>

#include "base/text.h"
#include "sources/bytes/chunks.h"
#include "table/cells/cell_reader.h"

namespace novikoff {
namespace {

bool IsBetweenTokens(char c) { return c == ',' || c == ' ' || c == '\t'; }

}  // namespace

bool ArffTokens::AtEnd() {
  while (!rest_.empty() && IsBetweenTokens(rest_.front())) rest_.remove_prefix(1);
  return rest_.empty() || rest_.front() == '%';
}

bool ArffTokens::Take(char brace) {
  if (AtEnd() || rest_.front() != brace) return false;
  rest_.remove_prefix(1);
  return true;
}

std::string_view ArffTokens::Word(std::string_view what) {
  if (AtEnd() || rest_.front() == '{' || rest_.front() == '}')
    Fail("the line lacks " + std::string(what));
  if (rest_.front() == '\'' || rest_.front() == '"') return QuotedWord();
  const auto ends_word = [](char c) {
    return IsBetweenTokens(c) || c == '{' || c == '}' || c == '%';
  };
  const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, ends_word));
  rest_.remove_prefix(word.size());
  return word;
}

std::string_view ArffTokens::QuotedWord() {
  unescaped_.clear();
  for (size_t at = 1; at < rest_.size(); ++at) {
    char c = rest_[at];
    if (c == rest_.front()) {
      rest_.remove_prefix(at + 1);
      return Trim(unescaped_);
    }
    if (c == '\\' && at + 1 < rest_.size()) {
      c = rest_[++at];
      if (const size_t control = std::string_view("nrt").find(c); control != std::string_view::npos)
        c = "\n\r\t"[control];
    }
    unescaped_ += c;
  }
  Fail("a quote opens here and never closes");
}

void ArffTokens::Fail(const std::string& cause) const {
  throw LineError(Code::kBadRow, line_, std::nullopt, cause);
}

}  // namespace novikoff
