#include "sources/bytes/chunks.h"

#include <fmt/format.h>

#include <algorithm>

#include "novikoff/error.h"
#include "table/cells/cell_reader.h"

namespace novikoff {
namespace {

// A chunk and what is parsed from it fit in a core's own cache.
constexpr size_t kChunkBytes = size_t{256} << 10U;
constexpr ptrdiff_t kSampleLines = 30;
constexpr size_t kMostSampleBytes = size_t{8} << 20U;

std::string_view View(const Buffer<char>& text) { return {text.data(), text.size()}; }

[[noreturn]] void ThrowLineTooLong() {
  throw LineError(Code::kOverLimit, 0, std::nullopt,
                  fmt::format("the line is over the limit of {} MB, or a quote in it never closes",
                              kMostLineBytes >> 20U));
}

void CheckIsText(const std::string& name, std::string_view start) {
  if (!start.contains('\0')) return;
  throw DataError(
      Code::kBadFile,
      fmt::format(
          "{} is a binary file, or text that is not UTF-8; for text, name its encoding, as in {}",
          name, Mention(Option::kEncoding, "utf-16")),
      {name});
}

}  // namespace

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line(text.begin(), std::ranges::find_if(text, IsLineEnd));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

size_t WholeLines(std::string_view text) {
  // A final carriage return may be half of a line end.
  if (text.ends_with('\r')) text.remove_suffix(1);
  return static_cast<size_t>(text.rend() - std::find_if(text.rbegin(), text.rend(), IsLineEnd));
}

ChunkReader::ChunkReader(std::unique_ptr<ByteStream> input) : input_(std::move(input)) {
  for (ptrdiff_t lines = 0;
       !at_end_ && (lines == 0 || (lines < kSampleLines && pending_.size() < kMostSampleBytes));) {
    if (pending_.size() > kMostLineBytes)
      ThrowAtLine(Code::kOverLimit, {name(), 1},
                  fmt::format("the line is over the limit of {} MB", kMostLineBytes >> 20U));
    const size_t known = pending_.size();
    Fill(pending_, kChunkBytes);
    if (known == 0) CheckIsText(name(), View(pending_));
    lines += std::count_if(pending_.begin() + known, pending_.end(), IsLineEnd);
  }
  sample_size_ = at_end_ ? pending_.size() : WholeLines(View(pending_));
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (sample().starts_with(kByteOrderMark)) Skip(kByteOrderMark.size(), 0);
}

void ChunkReader::Skip(size_t bytes, size_t lines) {
  std::memmove(pending_.data(), pending_.data() + bytes, pending_.size() - bytes);
  pending_.resize(pending_.size() - bytes);
  sample_size_ -= bytes;
  line_ += lines;
}

void ChunkReader::Fill(Buffer<char>& text, size_t size) {
  const size_t wanted = text.size() + size;
  text.reserve(wanted + 16);
  while (!at_end_ && text.size() < wanted) {
    const size_t count = input_->Read(text.end(), std::max<size_t>(16, wanted - text.size()));
    text.resize(text.size() + count);
    at_end_ = count == 0;
  }
  if (at_end_ && !text.empty() && !IsLineEnd(text.end()[-1])) text.push_back('\n');
}

bool ChunkReader::Next(const std::function<size_t(std::string_view)>& whole_rows,
                       Buffer<char>& chunk) {
  chunk.clear();
  chunk.append(pending_);
  pending_.clear();
  for (size_t size = kChunkBytes; !at_end_; size = chunk.size()) {
    if (chunk.size() > kMostLineBytes + kMostSampleBytes) ThrowLineTooLong();
    Fill(chunk, std::min(size, kMostSampleBytes));
    const size_t whole = at_end_ ? chunk.size() : whole_rows(View(chunk));
    if (whole == 0) continue;
    pending_.append(View(chunk).substr(whole));
    chunk.resize(whole);
    break;
  }
  return !chunk.empty();
}

void ThrowAtLine(Code code, const Place& place, std::string_view cause) {
  throw DataError(code, fmt::format("{}, line {}: {}", place.source, place.line, cause), place);
}

}  // namespace novikoff
