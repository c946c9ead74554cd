#include "soft/team.hpp"

#include <algorithm>

#ifdef _OPENMP
#include <omp.h>

#include <atomic>
#include <exception>
#include <thread>
#include <vector>
#endif

namespace carom::soft {

#ifdef _OPENMP
namespace {

constexpr std::size_t bodies_per_thread = 1024;

template <class Condition>
void wait_until(const Condition& holds) {
  for (int spins = 0; !holds();) {
    if (spins < 2000) {
      ++spins;
    } else {
      std::this_thread::yield();
    }
  }
}

}  // namespace

/// Where the first thread leaves work for the others.
struct Team::Post {
  int threads = 1;  ///< OpenMP may grant fewer than there are members
  std::vector<std::exception_ptr> failures;
  const std::function<void(int)>* work = nullptr;  ///< null to go home
  std::atomic<unsigned> round = 0;
  std::atomic<int> unfinished = 0;

  void do_share(int thread) {
    for (std::size_t member = thread; member < failures.size(); member += threads) {
      try {
        (*work)(static_cast<int>(member));
      } catch (...) {
        failures[member] = std::current_exception();
      }
    }
  }

  void stand_by(int thread) {
    for (unsigned seen = 0;; ++seen) {
      wait_until([&] { return round != seen; });
      if (work == nullptr) return;
      do_share(thread);
      --unfinished;
    }
  }
};

Team::Team(int wanted, std::size_t bodies)
    : size_(std::clamp(static_cast<int>(bodies / bodies_per_thread), 1, wanted > 0 ? wanted : omp_get_max_threads())) {}

void Team::assemble(const std::function<void()>& job) {
  if (size_ == 1) {
    job();
    return;
  }
  Post post;
  post.failures.resize(size_);
  std::exception_ptr failure;
#pragma omp parallel num_threads(size_)
  if (omp_get_thread_num() > 0) {
    post.stand_by(omp_get_thread_num());
  } else {
    post.threads = omp_get_num_threads();
    post_ = &post;
    try {
      job();
    } catch (...) {
      failure = std::current_exception();
    }
    post_ = nullptr;
    post.work = nullptr;
    ++post.round;
  }
  if (failure) std::rethrow_exception(failure);
}

void Team::hand_out(const std::function<void(int)>& work) const {
  Post& post = *post_;
  post.work = &work;
  post.unfinished = post.threads - 1;
  ++post.round;
  post.do_share(0);
  wait_until([&] { return post.unfinished == 0; });
  for (const std::exception_ptr& failure : post.failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

#else

Team::Team(int /*wanted*/, std::size_t /*bodies*/) : size_(1) {}
void Team::assemble(const std::function<void()>& job) { job(); }
void Team::hand_out(const std::function<void(int)>& work) const { work(0); }

#endif

}  // namespace carom::soft
