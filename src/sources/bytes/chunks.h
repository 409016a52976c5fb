// Cuts a text file into chunks of whole rows.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "novikoff/message.h"
#include "sources/bytes/byte_stream.h"

namespace novikoff {

inline constexpr size_t kMostLineBytes = size_t{64} << 20U;

inline bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

// Takes the first of some whole lines off them, and returns it without its end.
std::string_view TakeLine(std::string_view& text);

// The size of the longest start of `text` that is whole lines.
size_t WholeLines(std::string_view text);

// Throws DataError: "data.csv, line 3: cause".
[[noreturn]] void ThrowAtLine(Code code, const Place& place, std::string_view cause);

class ChunkReader {
 public:
  // Throws DataError if the file is not text.
  explicit ChunkReader(std::unique_ptr<ByteStream> input);

  const std::string& name() const { return input_->name(); }
  double progress() const { return input_->progress(); }
  // Whether the whole file has been taken in.
  bool at_end() const { return at_end_; }

  // The start of the file, in whole lines, to find its layout from.
  std::string_view sample() const { return {pending_.data(), sample_size_}; }
  // The line that the sample starts at, from 1.
  size_t line() const { return line_; }
  // Drops the start of the sample.
  void Skip(size_t bytes, size_t lines);

  // The next chunk, which ends with a line end. `whole_rows` is like WholeLines. Returns false at
  // the end of the file.
  bool Next(const std::function<size_t(std::string_view)>& whole_rows, Buffer<char>& chunk);

 private:
  // Appends about `size` more bytes. At the end of the file it adds a missing line end.
  void Fill(Buffer<char>& text, size_t size);

  std::unique_ptr<ByteStream> input_;
  bool at_end_ = false;
  // Read, but not yet part of a chunk.
  Buffer<char> pending_;
  size_t sample_size_ = 0;
  size_t line_ = 1;
};

}  // namespace novikoff
