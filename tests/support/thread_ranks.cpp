#include "support/thread_ranks.hpp"

#include "carom/error.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <iostream>
#include <map>
#include <mutex>
#include <thread>

namespace carom::test {
namespace {

/// The messages that are on their way, by sender and receiver.
struct PostOffice {
  std::mutex mutex;
  std::condition_variable has_mail;
  std::map<std::pair<int, int>, std::deque<Ranks::Bytes>> boxes;
};

class ThreadRanks final : public Ranks {
 public:
  ThreadRanks(PostOffice& office, int rank, int count) : office_(office), rank_(rank), count_(count) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int count() const override { return count_; }
  [[nodiscard]] int cores() const override { return 1; }

  void exchange(const std::vector<Message>& outgoing, std::vector<Message>& incoming) override {
    std::unique_lock lock(office_.mutex);
    for (const Message& message : outgoing) office_.boxes[{rank_, message.rank}].push_back(message.bytes);
    office_.has_mail.notify_all();
    for (Message& message : incoming) {
      std::deque<Bytes>& box = office_.boxes[{message.rank, rank_}];
      if (!office_.has_mail.wait_for(lock, std::chrono::minutes(2), [&] { return !box.empty(); })) {
        abort("the ranks are out of step");
      }
      message.bytes = std::move(box.front());
      box.pop_front();
    }
  }

  void broadcast(Bytes& bytes) override {
    std::vector<Message> outgoing;
    std::vector<Message> incoming(rank_ == 0 ? 0 : 1);
    for (int other = 1; rank_ == 0 && other < count_; ++other) outgoing.push_back({other, bytes});
    exchange(outgoing, incoming);
    if (rank_ > 0) bytes = std::move(incoming[0].bytes);
  }

  /// Each rank adds in an order of its own, so a sum that is not exact shows.
  void combine(std::vector<double>& sums, std::vector<double>& maxima) override {
    std::vector<double> numbers = sums;
    numbers.insert(numbers.end(), maxima.begin(), maxima.end());
    const auto* const first = reinterpret_cast<const char*>(numbers.data());
    std::vector<Message> messages;
    for (int other = 0; other < count_; ++other) {
      if (other != rank_) messages.push_back({other, {first, first + sizeof(double) * numbers.size()}});
    }
    exchange(std::vector(messages), messages);
    for (const Message& message : messages) {
      if (message.bytes.size() != sizeof(double) * numbers.size()) abort("the ranks are out of step");
      std::memcpy(numbers.data(), message.bytes.data(), message.bytes.size());
      for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += numbers[k];
      for (std::size_t k = 0; k < maxima.size(); ++k) maxima[k] = std::max(maxima[k], numbers[sums.size() + k]);
    }
  }

  [[noreturn]] void abort(const std::string& message) override {
    std::cerr << "rank " << rank_ << ": " << message << '\n';
    std::abort();
  }

 private:
  PostOffice& office_;
  int rank_;
  int count_;
};

}  // namespace

void with_ranks(int count, Options options, const std::function<void(const Options&)>& lead) {
  PostOffice office;
  std::vector<std::jthread> followers;
  for (int rank = 1; rank < count; ++rank) {
    followers.emplace_back([&, rank] {
      ThreadRanks own(office, rank, count);
      follow(own);
    });
  }
  ThreadRanks leader(office, 0, count);
  options.ranks = &leader;
  try {
    lead(options);
  } catch (...) {
    dismiss(leader);
    throw;
  }
  dismiss(leader);
}

std::string on_ranks(int ranks, const Options& options, const std::function<std::string(const Options&)>& use) {
  std::string outcome;
  with_ranks(ranks, options, [&](const Options& divided) {
    try {
      outcome = use(divided);
    } catch (const Error& error) {
      outcome = error.what();
    }
  });
  return outcome;
}

}  // namespace carom::test
