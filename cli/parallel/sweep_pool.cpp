#include "cli/parallel/sweep_pool.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

#include "cli/parallel/cores.hpp"

namespace carom::cli {

SweepPool::SweepPool(const Sweep& sweep, const Options& whole, std::size_t first, std::size_t stride)
    : sweep_(sweep), each_(whole), stride_(stride), claimed_(first), admitted_(first) {
  const std::size_t threads = whole.threads > 0 ? whole.threads : usable_cores();
  const std::size_t at_once = std::min(threads, (sweep.size() + stride - 1) / stride);
  each_.threads = static_cast<int>(threads / at_once);
  try {
    while (threads_.size() < at_once) threads_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {
    if (threads_.empty()) throw;  // else fewer will do
  }
}

void SweepPool::work() {
  for (std::size_t number = claimed_.fetch_add(stride_); number < sweep_.size(); number = claimed_.fetch_add(stride_)) {
    const double bytes = sweep_.memory_for(number);
    if (!admit(number, bytes)) return;
    std::optional<SweepRow> row = sweep_.run(number, each_, [this] { return is_dismissed_.load(); });

    const std::scoped_lock lock(mutex_);
    bytes_in_use_ = --running_ == 0 ? 0 : bytes_in_use_ - bytes;
    if (row) finished_.emplace(number, std::move(*row));
    has_room_.notify_all();
    has_rows_.notify_one();
  }
}

bool SweepPool::admit(std::size_t number, double bytes) {
  const auto fits = [&] { return running_ == 0 || each_.memory == 0 || bytes_in_use_ + bytes <= each_.memory; };
  std::unique_lock lock(mutex_);
  has_room_.wait(lock, [&] { return is_dismissed_ || (number == admitted_ && fits()); });
  if (is_dismissed_) return false;
  admitted_ += stride_;
  ++running_;
  bytes_in_use_ += bytes;
  has_room_.notify_all();
  return true;
}

SweepRows SweepPool::collect() {
  std::unique_lock lock(mutex_);
  has_rows_.wait_for(lock, std::chrono::milliseconds(50), [this] { return is_dismissed_ || !finished_.empty(); });
  return std::exchange(finished_, {});
}

SweepRows SweepPool::take_finished() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(finished_, {});
}

void SweepPool::dismiss() {
  {
    const std::scoped_lock lock(mutex_);
    is_dismissed_ = true;
  }
  has_room_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

}  // namespace carom::cli
