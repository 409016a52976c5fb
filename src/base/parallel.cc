#include "base/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <vector>

#include "base/buffer.h"
#include "base/resources.h"
#include "novikoff/error.h"

namespace novikoff {
namespace {

constexpr auto kReportInterval = std::chrono::milliseconds(100);
// About 100 microseconds, against the 30 that it takes to start and join a thread.
constexpr double kWorkPerThread = 4e5;

// Work that is started from one of several threads stays on that thread.
thread_local bool is_in_parallel_step = false;

}  // namespace

Context RecordingNotes(Context context, std::vector<Message>& notes) {
  context.note = [&notes, tell = context.note](const Message& note) {
    notes.push_back(note);
    if (tell) tell(note);
  };
  return context;
}

size_t Job::ThreadsFor(double work) const {
  if (work < 2 * kWorkPerThread || is_in_parallel_step) return 1;
  if (threads_ == 0) {
    threads_ = context_.threads > 0 ? static_cast<size_t>(context_.threads) : UsableCores();
  }
  return static_cast<size_t>(std::min(static_cast<double>(threads_), work / kWorkPerThread));
}

void Job::Poll() {
  if (context_.progress && std::this_thread::get_id() == owner_ && !cancelled_ &&
      Clock::now() - last_report_ >= kReportInterval) {
    if (!context_.progress(fraction_)) cancelled_ = true;
    last_report_ = Clock::now();
  }
  if (cancelled_) throw Cancelled();
}

void Job::Report(double fraction) {
  fraction_.store(fraction, std::memory_order_relaxed);
  Poll();
}

void Job::ForEach(size_t count, size_t threads, const std::function<void(size_t, size_t)>& task) {
  threads = std::min(threads, count);
  if (threads <= 1) {
    for (size_t index = 0; index < count; ++index) {
      if (index > 0) Poll();
      task(index, 0);
    }
    return;
  }

  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::condition_variable finished;
  size_t finished_workers = 0;
  size_t failed_index = count;
  std::exception_ptr failure;
  const auto attempt = [&](size_t index, const auto& action) {
    try {
      action();
    } catch (...) {
      next = count;
      task_failed_ = true;
      const std::lock_guard lock(mutex);
      if (!failure || index < failed_index) {
        failure = std::current_exception();
        failed_index = index;
      }
    }
  };
  const auto work = [&](size_t worker) {
    const bool was_in_parallel_step = std::exchange(is_in_parallel_step, true);
    for (size_t index = next++; index < count; index = next++) {
      attempt(index, [&] {
        Poll();
        task(index, worker);
      });
    }
    is_in_parallel_step = was_in_parallel_step;
    const std::lock_guard lock(mutex);
    ++finished_workers;
    finished.notify_one();
  };

  std::vector<std::jthread> helpers;
  helpers.reserve(threads - 1);
  try {
    while (helpers.size() + 1 < threads) helpers.emplace_back(work, helpers.size() + 1);
  } catch (const std::system_error&) {
    // Under a limit on threads or memory, those that did start share the work.
  }
  work(0);
  // Only this thread may call the progress callback, so it keeps polling while it waits.
  for (std::unique_lock lock(mutex);
       !finished.wait_for(lock, kReportInterval, [&] { return finished_workers > helpers.size(); });
       lock.lock()) {
    lock.unlock();
    attempt(count, [&] { Poll(); });
  }
  helpers.clear();
  task_failed_ = false;
  if (failure) std::rethrow_exception(failure);
}

void Job::WaitUntil(const std::atomic<size_t>& count, size_t least) {
  while (count < least) {
    if (task_failed_) throw Cancelled();
    std::this_thread::yield();
  }
}

void Job::ForRanges(size_t count, double item_work,
                    const std::function<void(size_t, size_t)>& task) {
  const auto size = static_cast<size_t>(std::max(1.0, kWorkPerThread / std::max(1.0, item_work)));
  ForEach(DivideUp(count, size), ThreadsFor(static_cast<double>(count) * item_work),
          [&](size_t index, size_t) { task(index * size, std::min(count, (index + 1) * size)); });
}

void Job::Begin(std::string_view step) {
  fraction_ = 0;
  if (context_.step) context_.step(step);
}

void Job::Note(Code code, std::string pattern, Place place) const {
  if (context_.note) context_.note({code, std::move(pattern), std::move(place)});
}

Context Job::Nested() {
  return {.threads = context_.threads,
          .progress =
              [this](double) {
                Poll();
                return true;
              },
          .device = context_.device};
}

std::string Version() { return NOVIKOFF_VERSION; }

}  // namespace novikoff
