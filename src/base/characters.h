// UTF-8 text, a character at a time.
#pragma once

#include <utf8proc.h>

#include <cstdint>
#include <string_view>

namespace novikoff {

// Takes the first character off a text that is not empty. A bad byte is a character of its own.
inline int32_t TakeCharacter(std::string_view& text) {
  int32_t code = static_cast<unsigned char>(text[0]);
  utf8proc_ssize_t size = 1;
  if (code >= 0x80) {
    size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
    code = size > 0 ? code : 0xFFFD;
  }
  text.remove_prefix(size > 0 ? static_cast<size_t>(size) : 1);
  return code;
}

inline int32_t LowerCase(int32_t code) {
  return code >= 0x80 ? utf8proc_tolower(code) : code >= 'A' && code <= 'Z' ? code + 32 : code;
}

// Han, kana, Thai, Lao, Khmer and Burmese put no blanks between their words.
inline bool IsOfUnspacedScript(int32_t code) {
  return code >= 0x0E00 &&
         (code < 0x0F00 || (code >= 0x1000 && code < 0x10A0) || (code >= 0x1780 && code < 0x1800) ||
          (code >= 0x3040 && code < 0xA000) || (code >= 0xF900 && code < 0xFB00) ||
          (code >= 0x20000 && code < 0x40000));
}

// A combining accent, the later parts of a Korean syllable, a mark of voicing on kana, or a joiner
// or modifier within an emoji.
inline bool JoinsLastCharacter(int32_t code) {
  return code >= 0x300 &&
         (code < 0x370 || (code >= 0x1160 && code < 0x1200) || code == 0x200D || code == 0x3099 ||
          code == 0x309A || code == 0xFE0F || (code >= 0x1F3FB && code <= 0x1F3FF));
}

// 'X' for a capital, 'x' for a small letter, 'o' for a letter without case or a mark, 'd' for a
// digit and ' ' for a blank. Any other character stands for itself.
inline int32_t ShapeOf(int32_t code) {
  if (code < 0x80) {
    if (code >= 'a' && code <= 'z') return 'x';
    if (code >= 'A' && code <= 'Z') return 'X';
    return code >= '0' && code <= '9' ? 'd' : code <= ' ' ? ' ' : code;
  }
  if (code >= 0x4E00 && code < 0xA000) return 'o';
  const utf8proc_category_t category = utf8proc_category(code);
  if (category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT) return 'X';
  if (category == UTF8PROC_CATEGORY_LL) return 'x';
  if (category >= UTF8PROC_CATEGORY_LM && category <= UTF8PROC_CATEGORY_ME) return 'o';
  if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) return 'd';
  return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP ? ' ' : code;
}

// Hashes a text from its characters or its bytes, one by one. Model files depend on its bits.
inline uint64_t HashOn(uint64_t hash, uint64_t item) {
  hash = (hash + item + 1) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 29U);
}

inline uint64_t HashOfBytes(std::string_view text) {
  uint64_t hash = 0;
  for (const char byte : text) hash = HashOn(hash, static_cast<unsigned char>(byte));
  return hash;
}

}  // namespace novikoff
