#include "base/communicator.hpp"

#include <cmath>

#include "math/constants.hpp"

namespace carom {

Communicator::Communicator(Ranks* ranks)
    : ranks_(ranks), rank_(ranks != nullptr ? ranks->rank() : 0), count_(ranks != nullptr ? ranks->count() : 1) {}

void Communicator::combine(std::initializer_list<double*> sums, std::initializer_list<double*> maxima) const {
  if (!is_divided()) return;
  std::vector<double> added;
  std::vector<double> largest;
  for (const double* number : sums) added.push_back(*number);
  for (const double* number : maxima) largest.push_back(std::isnan(*number) ? infinity : *number);
  ranks_->combine(added, largest);
  for (std::size_t k = 0; k < added.size(); ++k) *sums.begin()[k] = added[k];
  for (std::size_t k = 0; k < largest.size(); ++k) *maxima.begin()[k] = largest[k];
}

double Communicator::sum(double number) const {
  combine({&number});
  return number;
}

double Communicator::most(double number) const {
  combine({}, {&number});
  return number;
}

std::vector<Bytes> Communicator::swap(std::vector<Bytes> outgoing) const {
  if (!is_divided()) return outgoing;
  std::vector<Ranks::Message> sent;
  std::vector<Ranks::Message> received;
  for (int other = 0; other < count_; ++other) {
    if (other == rank_) continue;
    sent.push_back({other, std::move(outgoing[other])});
    received.push_back({other});
  }
  ranks_->exchange(sent, received);
  for (Ranks::Message& message : received) outgoing[message.rank] = std::move(message.bytes);
  return outgoing;
}

Bytes Communicator::gather(Bytes bytes) const {
  if (!is_divided()) return bytes;
  std::vector<Ranks::Message> sent;
  std::vector<Ranks::Message> received;
  if (!leads()) {
    sent.push_back({0, std::move(bytes)});
    ranks_->exchange(sent, received);
    return {};
  }
  for (int other = 1; other < count_; ++other) received.push_back({other});
  ranks_->exchange(sent, received);
  for (const Ranks::Message& message : received) bytes.insert(bytes.end(), message.bytes.begin(), message.bytes.end());
  return bytes;
}

}  // namespace carom
