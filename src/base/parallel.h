// Threads, progress and cancellation for one call into the library.
//
// Threads are started for each parallel step and joined at its end. A pool would not survive the
// fork that joblib and Dask make.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>

#include "novikoff/context.h"

namespace novikoff {

// The same context, whose notes are also added to `notes`.
Context RecordingNotes(Context context, std::vector<Message>& notes);

class Job {
 public:
  // `context` must outlive the job.
  explicit Job(const Context& context) : context_(context) {}

  // How many threads are worth starting for about `work` multiply-adds. Inside a parallel step,
  // one.
  size_t ThreadsFor(double work) const;

  Device device() const { return context_.device; }

  // Any thread may call these. Poll throws Cancelled once the job is cancelled or has failed.
  void Poll();
  void Report(double fraction);

  // Calls task(index, worker) for each index below `count`, in ascending order of start, with
  // worker < threads. Rethrows the exception of the lowest index that threw.
  void ForEach(size_t count, size_t threads, const std::function<void(size_t, size_t)>& task);

  // For a task of ForEach, which may wait for tasks before it. Throws Cancelled if one has failed.
  void WaitUntil(const std::atomic<size_t>& count, size_t least);

  // Calls task(begin, end) on ranges that cover `count` items, of about `item_work` each.
  void ForRanges(size_t count, double item_work, const std::function<void(size_t, size_t)>& task);

  // Only the calling thread may call these.
  void Begin(std::string_view step);
  void Note(Code code, std::string pattern, Place place = {}) const;

  // For a library call made from inside this job: it is cancelled when this one is.
  Context Nested();

 private:
  using Clock = std::chrono::steady_clock;

  const Context& context_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_report_ = Clock::now();
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> task_failed_ = false;
  mutable std::atomic<size_t> threads_ = 0;
};

}  // namespace novikoff
