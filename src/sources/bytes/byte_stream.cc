#include "sources/bytes/byte_stream.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/files.h"
#include "base/text.h"
#include "novikoff/error.h"

namespace novikoff {
namespace {

class FileStream final : public ByteStream {
 public:
  explicit FileStream(const std::string& path)
      : ByteStream(path == "-" ? "standard input" : path),
        file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status{};
    if (file_.get() < 0 || fstat(file_.get(), &status) != 0) ThrowFileError("read", name());
    if (S_ISDIR(status.st_mode))
      throw FileError(EISDIR, fmt::format("cannot read {}: it is a folder", name()));
    if (S_ISREG(status.st_mode) && lseek(file_.get(), 0, SEEK_CUR) == 0)
      size_ = static_cast<double>(status.st_size);
  }

  double progress() const override {
    return size_ > 0 ? static_cast<double>(lseek(file_.get(), 0, SEEK_CUR)) / size_ : 0;
  }
  int descriptor() const override { return size_ > 0 ? file_.get() : -1; }

 private:
  size_t ReadMore(char* bytes, size_t size) override {
    const ptrdiff_t count = file_.Read(bytes, size);
    if (count < 0) ThrowFileError("read", name());
    return static_cast<size_t>(count);
  }

  Descriptor file_;
  double size_ = 0;
};

class DecodedStream final : public ByteStream {
 public:
  DecodedStream(std::unique_ptr<ByteStream> bytes, const std::string& encoding)
      : ByteStream(bytes->name()),
        bytes_(std::move(bytes)),
        encoding_(encoding),
        decoder_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(decoder_) == -1) {
      throw OptionError(fmt::format("{} {} is not known; `iconv -l` lists the names",
                                    Mention(Option::kEncoding), Quoted(encoding)));
    }
  }
  ~DecodedStream() override { iconv_close(decoder_); }

  double progress() const override { return bytes_->progress(); }

 private:
  size_t ReadMore(char* text, size_t size) override {
    size_t room = size;
    for (;;) {
      char* from = undecoded_.data();
      size_t left = undecoded_.size();
      const bool invalid =
          iconv(decoder_, &from, &left, &text, &room) == static_cast<size_t>(-1) && errno == EILSEQ;
      undecoded_.erase(0, undecoded_.size() - left);
      if (room < size) return size - room;
      // What is left is the start of a character.
      undecoded_.resize(left + size);
      const size_t count = invalid ? 0 : bytes_->Read(undecoded_.data() + left, size);
      undecoded_.resize(left + count);
      if (count == 0) break;
    }
    if (!undecoded_.empty()) {
      throw DataError(
          Code::kBadFile,
          fmt::format("{} has bytes that are not {} text; give its true encoding with {}", name(),
                      encoding_, Mention(Option::kEncoding)),
          {name()});
    }
    // The decoder may hold a letter back, to see whether an accent follows.
    iconv(decoder_, nullptr, nullptr, &text, &room);
    return size - room;
  }

  std::unique_ptr<ByteStream> bytes_;
  std::string encoding_;
  iconv_t decoder_;
  std::string undecoded_;
};

}  // namespace

size_t ByteStream::Read(char* bytes, size_t size) {
  if (start_.empty()) return ReadMore(bytes, size);
  const size_t count = start_.copy(bytes, size);
  start_.erase(0, count);
  return count;
}

std::string_view ByteStream::Start() {
  constexpr size_t kSize = 512;
  for (size_t count = 1; count > 0 && start_.size() < kSize;) {
    char bytes[kSize];
    count = ReadMore(bytes, kSize);
    start_.append(bytes, count);
  }
  return start_;
}

std::unique_ptr<ByteStream> OpenBytes(const std::string& path) {
  return std::make_unique<FileStream>(path);
}

std::unique_ptr<ByteStream> Decoded(std::unique_ptr<ByteStream> bytes,
                                    const std::string& encoding) {
  return std::make_unique<DecodedStream>(std::move(bytes), encoding);
}

void ThrowDamaged(const std::string& name, std::string_view cause) {
  throw DataError(Code::kBadFile, fmt::format("{} is damaged or cut short: {}", name, cause),
                  {name});
}

}  // namespace novikoff
