#include "soft/parallel/thread_team.hpp"

#include <algorithm>

#ifdef _OPENMP
#include <omp.h>

#include <atomic>
#include <cstdint>
#include <exception>
#include <thread>
#include <vector>
#endif

namespace carom::soft {

#ifdef _OPENMP
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t bodies_per_thread = 1024;

/// To yield on a busy machine is to lose the core for milliseconds. An idle helper should, but the first thread only
/// when a helper seems to have lost its own.
constexpr std::chrono::microseconds patience_for_work{2};
constexpr std::chrono::microseconds patience_for_helpers{200};

template <class Condition>
void wait_until(const Condition& holds, std::chrono::microseconds patience) {
  if (holds()) return;
  const Clock::time_point end_of_patience = Clock::now() + patience;
  for (unsigned spins = 1; !holds(); ++spins) {
    if (spins % 256 == 0 && Clock::now() > end_of_patience) std::this_thread::yield();
  }
}

}  // namespace

/// Where the first thread leaves work for the others.
struct ThreadTeam::Post {
  struct alignas(64) Task {
    std::atomic<std::uint64_t> last_claimed = 0;  ///< a round
    std::exception_ptr failure;
  };

  explicit Post(int members) : tasks(members) {}

  std::vector<Task> tasks;
  const std::function<void(int)>* work = nullptr;
  std::atomic<std::uint64_t> round = 0;
  std::atomic<int> unfinished = 0;
  std::atomic<bool> is_dismissed = false;

  /// A thread does its own task, and then any that nobody has begun, so none waits for a thread that has no core.
  void do_tasks(int thread, std::uint64_t now) {
    for (std::size_t offset = 0; offset < tasks.size() && (offset == 0 || unfinished > 0); ++offset) {
      const std::size_t member = (thread + offset) % tasks.size();
      Task& task = tasks[member];
      std::uint64_t before = now - 1;
      if (task.last_claimed != before || !task.last_claimed.compare_exchange_strong(before, now)) continue;
      try {
        (*work)(static_cast<int>(member));
      } catch (...) {
        task.failure = std::current_exception();
      }
      --unfinished;
    }
  }

  void stand_by(int thread) {
    for (std::uint64_t seen = 0; !is_dismissed;) {
      wait_until([&] { return round != seen || is_dismissed; }, patience_for_work);
      seen = round;
      do_tasks(thread, seen);
    }
  }
};

ThreadTeam::ThreadTeam(int wanted, std::size_t bodies)
    : size_(std::clamp(static_cast<int>(bodies / bodies_per_thread), 1, wanted > 0 ? wanted : omp_get_max_threads())) {}

void ThreadTeam::assemble(const std::function<void()>& job) {
  if (size_ == 1 || Clock::now() < alone_until_) {
    job();
    return;
  }
  const Clock::time_point start = Clock::now();
  Clock::duration working{};
  Post post(size_);
  std::exception_ptr failure;
#pragma omp parallel num_threads(size_)
  if (omp_get_thread_num() > 0) {
    post.stand_by(omp_get_thread_num());
  } else {
    const Clock::time_point start_of_job = Clock::now();
    post_ = &post;
    try {
      job();
    } catch (...) {
      failure = std::current_exception();
    }
    post_ = nullptr;
    post.is_dismissed = true;
    working = Clock::now() - start_of_job;
  }
  // The region's ends do wait for every thread. If that was slow the cores are busy, and it is better done seldom.
  const Clock::duration waiting = Clock::now() - start - working;
  if (waiting > std::chrono::milliseconds(1)) alone_until_ = start + 20 * waiting;
  if (failure) std::rethrow_exception(failure);
}

void ThreadTeam::hand_out(const std::function<void(int)>& work) const {
  Post& post = *post_;
  post.work = &work;
  post.unfinished = size_;
  post.do_tasks(0, ++post.round);
  wait_until([&] { return post.unfinished == 0; }, patience_for_helpers);
  for (const Post::Task& task : post.tasks) {
    if (task.failure) std::rethrow_exception(task.failure);
  }
}

#else

ThreadTeam::ThreadTeam(int /*wanted*/, std::size_t /*bodies*/) : size_(1) {}
void ThreadTeam::assemble(const std::function<void()>& job) { job(); }
void ThreadTeam::hand_out(const std::function<void(int)>& work) const { work(0); }

#endif

}  // namespace carom::soft
