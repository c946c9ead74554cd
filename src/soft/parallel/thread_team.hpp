#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <tuple>
#include <utility>

namespace carom::soft {

/// The threads of a run.
class ThreadTeam {
 public:
  /// At most `wanted` threads (0 for every core), and no more than so many bodies repay.
  ThreadTeam(int wanted, std::size_t bodies);

  [[nodiscard]] int size() const { return size_; }

  /// Does `job` on this thread, with the others standing by for the calls of `run` that it makes.
  ///
  /// One OpenMP region thus spans many steps. OpenMP's own barriers wait for every thread, which is a hundred times
  /// slower than one thread alone when the cores are busy.
  void assemble(const std::function<void()>& job);

  /// Calls work(member) for each member, at once if the team is assembled, and waits for all. Any thread may serve
  /// any member, so they must not wait for each other.
  template <class Work>
  void run(const Work& work) const {
    if (post_ != nullptr) {
      hand_out(std::cref(work));
      return;
    }
    for (int member = 0; member < size_; ++member) work(member);
  }

  /// The first and the end of a member's equal part of a range.
  [[nodiscard]] std::pair<std::size_t, std::size_t> part_of(std::size_t count, int member) const {
    return {count * member / size_, count * (member + 1) / size_};
  }

  /// Calls work(first, end) for equal parts of a range.
  template <class Work>
  void split(std::size_t count, const Work& work) const {
    run([&](int member) { std::apply(work, part_of(count, member)); });
  }

 private:
  struct Post;
  void hand_out(const std::function<void(int)>& work) const;

  int size_;
  Post* post_ = nullptr;                               ///< while assembled
  std::chrono::steady_clock::time_point alone_until_;  ///< which thread does a member's work changes no result
};

}  // namespace carom::soft
