#include "cli/console.h"

#include <fmt/format.h>
#include <gmp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "novikoff/error.h"

namespace novikoff {
namespace {

std::atomic<bool> progress_is_shown = false;

void WriteError(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

// A shell stops its loop only if the program ended by the signal itself.
extern "C" void OnInterrupt(int signal) {
  ClearProgress();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// GMP cannot go on once memory has run out, and by itself it would abort.
void* OrExit(void* memory) {
  if (memory != nullptr) return memory;
  ClearProgress();
  WriteError("novikoff: out of memory in exact arithmetic\n");
  _exit(1);
}

bool IsSameFile(const std::string& input, const std::string& output) {
  struct stat in{};
  struct stat out{};
  return (input == "-" ? fstat(STDIN_FILENO, &in) : stat(input.c_str(), &in)) == 0 &&
         stat(output.c_str(), &out) == 0 && S_ISREG(out.st_mode) && in.st_dev == out.st_dev &&
         in.st_ino == out.st_ino;
}

}  // namespace

void Print(std::string_view text) {
  ClearProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    ThrowFileError("write", "standard output");
  }
}

void PrintLines(std::string_view text) {
  if (isatty(STDOUT_FILENO) == 0) return Print(text);
  std::string shown;
  for (size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find_first_of("\t\r\n"), text.size());
    (shown += Printable(text.substr(0, end))) += text.substr(end, 1);
  }
  Print(shown);
}

void Note(const std::string& text) {
  ClearProgress();
  WriteError(fmt::format("note: {}\n", Printable(text)));
}

void Complain(std::string_view text) {
  ClearProgress();
  WriteError(fmt::format("novikoff: {}\n", Printable(text)));
}

Context ConsoleContext(const Arguments& arguments) {
  CheckDevice(arguments.settings.device);
  Context context = {.threads = arguments.threads,
                     .note = [](const Message& message) { Note(message.Text(AsFlag)); },
                     .device = arguments.settings.device};
  if (isatty(STDERR_FILENO) == 0) return context;
  const auto step = std::make_shared<std::string>();
  context.step = [step](std::string_view name) { *step = name; };
  context.progress = [step](double share) {
    constexpr size_t kWidth = 30;
    share = std::clamp(share, 0.0, 1.0);
    const std::string bar(static_cast<size_t>(share * kWidth), '#');
    progress_is_shown = true;
    WriteError(fmt::format("\r{} [{:<{}}] {:3.0f}%\x1b[K", *step, bar, kWidth, 100 * share));
    return true;
  };
  return context;
}

void ClearProgress() {
  if (progress_is_shown.exchange(false)) WriteError("\r\x1b[K");
}

void HandleSignals() {
  if (std::signal(SIGINT, OnInterrupt) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
  // A write past the limit on file size should fail like any other.
  std::signal(SIGXFSZ, SIG_IGN);
}

void HandleGmpMemory() {
  mp_set_memory_functions(
      [](size_t size) { return OrExit(std::malloc(size)); },
      [](void* old, size_t, size_t size) { return OrExit(std::realloc(old, size)); }, nullptr);
}

void PrintResult(std::string_view text, const Arguments& arguments) {
  for (const std::string& output :
       {arguments.output, arguments.separator_output, arguments.certificate, arguments.report}) {
    if (output.empty() || DescriptorNamedBy(output) != STDOUT_FILENO) continue;
    ClearProgress();
    return WriteError(text);
  }
  Print(text);
}

void CheckOutputs(const Arguments& arguments) {
  namespace fs = std::filesystem;
  if (arguments.data == "-" && arguments.test == "-")
    throw OptionError("standard input can be read only once");
  std::vector<fs::path> outputs;
  for (const std::string& output :
       {arguments.output, arguments.separator_output, arguments.certificate, arguments.report}) {
    if (output.empty()) continue;
    if (output == "-")
      throw OptionError("an output needs a file name; for standard output, give /dev/stdout");
    for (const std::string& input :
         {arguments.data, arguments.stored, arguments.test, arguments.init}) {
      if (IsSameFile(input, output))
        throw OptionError(fmt::format(
            "{} is an input file, so it will not be overwritten; choose another name", output));
    }
    std::error_code ignored;
    const fs::path path = fs::weakly_canonical(fs::absolute(output), ignored);
    if (std::ranges::contains(outputs, path))
      throw OptionError(fmt::format("two outputs are both named {}", output));
    outputs.push_back(path);
    if (fs::is_directory(output, ignored))
      throw FileError(EISDIR, fmt::format("cannot write {}: it is a folder", output));
    if (access(output.c_str(), F_OK) != 0 &&
        access(fs::absolute(output).parent_path().c_str(), W_OK) != 0)
      ThrowFileError("write", output);
  }
}

}  // namespace novikoff
