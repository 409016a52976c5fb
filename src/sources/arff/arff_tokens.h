// The tokens of one line of an ARFF file. Commas and blanks stand between them, a brace is a token
// of its own, and % starts a comment.
#pragma once

#include <string>
#include <string_view>

namespace novikoff {

class ArffTokens {
 public:
  // `number` is the line's, for LineError.
  void Start(std::string_view line, size_t number) {
    rest_ = line;
    line_ = number;
  }

  bool AtEnd();
  // Passes the brace if it is next.
  bool Take(char brace);
  // The next word, without its quotes and escapes. It is valid until the next call.
  std::string_view Word(std::string_view what);

  [[noreturn]] void Fail(const std::string& cause) const;
  size_t line() const { return line_; }

 private:
  std::string_view QuotedWord();

  std::string_view rest_;
  size_t line_ = 0;
  std::string unescaped_;
};

}  // namespace novikoff
