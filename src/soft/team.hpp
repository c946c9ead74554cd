#pragma once

#include <cstddef>
#include <exception>

namespace carom::soft {

/// The threads of a run.
class Team {
 public:
  /// At most `wanted` threads (0 for every core), and no more than so many bodies repay.
  Team(int wanted, std::size_t bodies);

  [[nodiscard]] int size() const { return size_; }

  /// Calls work(member) for each member at once, and waits for all.
  template <class Work>
  void run(const Work& work) const {
    if (size_ == 1) {
      work(0);
      return;
    }
    std::exception_ptr failure;
#pragma omp parallel for num_threads(size_) schedule(static, 1)
    for (int member = 0; member < size_; ++member) {
      try {
        work(member);
      } catch (...) {
#pragma omp critical
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
  }

 private:
  int size_;
};

}  // namespace carom::soft
