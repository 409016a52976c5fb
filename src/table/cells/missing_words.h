// The words that stand for a missing value. An empty cell always does.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace novikoff {

class MissingWords {
 public:
  // Without a list they are "?", "NA" and the like.
  explicit MissingWords(const std::optional<std::vector<std::string>>& list = {})
      : is_usual_(!list) {
    for (const std::string& word : list.value_or(std::vector<std::string>())) {
      keys_.push_back(MatchKey(word));
      if (const auto number = ParsePlainNumber(keys_.back())) numbers_.push_back(*number);
    }
  }

  bool Has(std::string_view text) const {
    if (is_usual_) return IsMissingWord(text);
    const std::string key = MatchKey(text);
    return key.empty() || std::ranges::contains(keys_, key);
  }
  // Those that are numbers, such as -9999.
  const std::vector<double>& numbers() const { return numbers_; }

 private:
  bool is_usual_;
  std::vector<std::string> keys_;
  std::vector<double> numbers_;
};

}  // namespace novikoff
