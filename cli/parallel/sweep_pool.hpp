#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "carom/sweep.hpp"

namespace carom::cli {

/// Rows by the number of their run.
using SweepRows = std::map<std::size_t, SweepRow>;

/// Threads that share out a sweep's runs, starting them in order. A run waits until there is memory for it beside those
/// that are under way, so one that needs it all runs alone.
class SweepPool {
 public:
  /// The threads and the memory of `whole` are for all the runs together. It makes every `stride`th from `first`.
  SweepPool(const Sweep& sweep, const Options& whole, std::size_t first = 0, std::size_t stride = 1);
  SweepPool(const SweepPool&) = delete;
  SweepPool(SweepPool&&) = delete;
  SweepPool& operator=(const SweepPool&) = delete;
  SweepPool& operator=(SweepPool&&) = delete;
  ~SweepPool() { dismiss(); }

  /// The rows finished since the last call. It waits a moment for one.
  SweepRows collect();
  /// The same, at once.
  SweepRows take_finished();
  /// Abandons the runs that are under way, and starts no more.
  void dismiss();

 private:
  void work();
  /// Waits for the run's turn and its memory. False if the pool is dismissed first.
  bool admit(std::size_t number, double bytes);

  const Sweep& sweep_;
  Options each_;
  std::size_t stride_;
  std::atomic<std::size_t> claimed_;
  std::atomic<bool> is_dismissed_ = false;

  std::mutex mutex_;  ///< guards the next four
  std::size_t admitted_;
  std::size_t running_ = 0;
  double bytes_in_use_ = 0;
  SweepRows finished_;
  std::condition_variable has_room_;
  std::condition_variable has_rows_;

  std::vector<std::thread> threads_;
};

}  // namespace carom::cli
