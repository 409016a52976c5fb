#include "base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <random>
#include <system_error>

#include "novikoff/error.h"

namespace novikoff {
namespace {

// Holds back the signals that end a program, so that no temporary file is left behind.
class SignalDelay {
 public:
  SignalDelay() {
    sigset_t delayed;
    sigemptyset(&delayed);
    for (const int signal : kSignals) sigaddset(&delayed, signal);
    pthread_sigmask(SIG_BLOCK, &delayed, &previous_);
  }
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

  static bool Interrupted() {
    sigset_t pending;
    sigpending(&pending);
    if (sigismember(&pending, SIGINT) != 1 && sigismember(&pending, SIGTERM) != 1) return false;
    errno = EINTR;
    return true;
  }

 private:
  static constexpr int kSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
  sigset_t previous_{};
};

bool IsInDescriptorFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::equivalent(path.parent_path(), "/dev/fd", ignored);
}

// Where a chain of symbolic links ends, which may be at no file yet, or at a descriptor.
std::filesystem::path FollowLinks(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  for (int links = 0; !IsInDescriptorFolder(path); ++links) {
    std::error_code no_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, no_link);
    if (no_link) break;
    errno = ELOOP;
    if (links == kMostLinks) ThrowFileError("write", path);
    path = path.parent_path() / next;
  }
  return path;
}

// Only root may give a file away, but a member of its group may keep that.
void KeepOwnerAndMode(int file, const struct stat& old) {
  [[maybe_unused]] const bool kept = fchown(file, old.st_uid, old.st_gid) == 0 ||
                                     fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0;
  fchmod(file, old.st_mode & 0777U);
}

}  // namespace

int DescriptorNamedBy(const std::filesystem::path& path) {
  const std::filesystem::path target = FollowLinks(path);
  const std::string name = target.filename().string();
  int number = -1;
  if (IsInDescriptorFolder(target)) std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool Descriptor::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

ptrdiff_t Descriptor::Read(char* bytes, size_t size) const {
  size_t filled = 0;
  while (filled < size) {
    const ssize_t count = read(number_, bytes + filled, size - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return -1;
    if (count > 0) filled += static_cast<size_t>(count);
  }
  return static_cast<ptrdiff_t>(filled);
}

void ThrowFileError(std::string_view action, const std::filesystem::path& path) {
  const int cause = errno;
  throw FileError(cause, fmt::format("cannot {} {}: {}", action, path.string(),
                                     std::generic_category().message(cause)));
}

std::string ReadFile(const std::filesystem::path& path, size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (file.get() < 0 || fstat(file.get(), &status) != 0) ThrowFileError("read", path);
  std::string text;
  // A pipe has no size, so read on until a block comes back short.
  for (size_t block = static_cast<size_t>(status.st_size) + 4096;; block = text.size()) {
    if (std::max(text.size(), static_cast<size_t>(status.st_size)) > limit) {
      throw DataError(fmt::format("{} is over the limit of {} MB", path.string(), limit >> 20U));
    }
    const size_t filled = text.size();
    text.resize(filled + block);
    const ptrdiff_t count = file.Read(text.data() + filled, block);
    if (count < 0) ThrowFileError("read", path);
    text.resize(filled + static_cast<size_t>(count));
    if (static_cast<size_t>(count) < block) return text;
  }
}

void WriteFileAtomically(const std::filesystem::path& path, std::string_view text) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (const int named = DescriptorNamedBy(path); named >= 0 || (exists && !S_ISREG(old.st_mode))) {
    // Opening a descriptor anew would write over the start of the log that it appends to.
    const Descriptor file(named >= 0 ? dup(named) : open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (file.get() < 0 || !file.Write(text)) ThrowFileError("write", path);
    return;
  }
  if (exists && access(path.c_str(), W_OK) != 0) ThrowFileError("write", path);

  const std::filesystem::path target = FollowLinks(path);
  const std::filesystem::path temporary =
      target.parent_path() / fmt::format(".novikoff-{:08x}.tmp", std::random_device()());
  const SignalDelay delay;
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file.get() < 0) ThrowFileError("write", path);
  if (exists) KeepOwnerAndMode(file.get(), old);
  if (!file.Write(text) || fsync(file.get()) != 0 || SignalDelay::Interrupted() ||
      rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    unlink(temporary.c_str());
    errno = cause;
    ThrowFileError("write", path);
  }
}

}  // namespace novikoff
