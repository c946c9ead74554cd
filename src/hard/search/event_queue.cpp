#include "hard/search/event_queue.hpp"

#include <algorithm>
#include <numeric>

namespace carom::hard {

EventQueue::EventQueue(Index count) : time_(count, infinity) {}

void EventQueue::admit_late(const Entry& entry) {
  latecomers_.push_back(entry);
  std::push_heap(latecomers_.begin(), latecomers_.end(), later);
}

void EventQueue::turn_page() {
  soon_.erase(soon_.begin(), soon_.begin() + static_cast<std::ptrdiff_t>(next_));
  dropped_ += next_;
  next_ = 0;

  const auto today = static_cast<double>(tomorrow_);
  std::vector<Index>& bodies = days_[tomorrow_++];
  // The day is cut into about as many hours as it has times, which leaves little for a sort and its guesswork.
  const std::size_t hours = bodies.size() + 1;
  const auto hour_of = [&](const Entry& entry) {
    return std::min(static_cast<std::size_t>((day_of(entry.time) - today) * static_cast<double>(hours)), hours - 1);
  };
  unsorted_.resize(bodies.size());
  std::size_t count = 0;
  for (const Index body : bodies) {
    const double day = day_of(time_[body]);
    unsorted_[count] = {time_[body], body};
    count += static_cast<std::size_t>(day >= today) & static_cast<std::size_t>(day < today + 1);
  }
  unsorted_.resize(count);
  bodies.clear();

  hour_starts_.assign(hours + 1, 0);
  for (const Entry& entry : unsorted_) ++hour_starts_[hour_of(entry)];
  std::partial_sum(hour_starts_.begin(), hour_starts_.end(), hour_starts_.begin());
  soon_.resize(soon_.size() + count);
  Entry* const sorted = soon_.data() + (soon_.size() - count);
  for (const Entry& entry : unsorted_) sorted[--hour_starts_[hour_of(entry)]] = entry;
  const auto sooner = [](const Entry& a, const Entry& b) { return later(b, a); };
  for (std::size_t k = 1; k < count; ++k) {
    if (!later(sorted[k - 1], sorted[k])) continue;
    const std::size_t hour = hour_of(sorted[k]);
    k = hour_starts_[hour + 1];
    std::sort(sorted + hour_starts_[hour], sorted + k, sooner);
  }
  // Rounding can put two times that are all but equal in each other's hours.
  if (!std::is_sorted(sorted, sorted + count, sooner)) std::sort(sorted, sorted + count, sooner);
  for (std::size_t i = 0; tomorrow_ < days_.size() && i < days_[tomorrow_].size(); ++i) prefetch(days_[tomorrow_][i]);
}

/// Starts a calendar that reaches to about the median time. False if no time is finite.
bool EventQueue::draw_up() {
  dropped_ += soon_.size();
  soon_.clear();
  latecomers_.clear();
  next_ = filed_ = tomorrow_ = 0;
  start_ = *std::min_element(time_.begin(), time_.end());
  days_.resize(start_.value() < infinity ? time_.size() / 128 + 4 : 0);
  day_count_ = days_.empty() ? -infinity : static_cast<double>(days_.size());
  if (days_.empty()) return false;
  for (std::vector<Index>& day : days_) {
    if (day.capacity() > 256) day = std::vector<Index>();  // a burst's room is given back
    day.clear();
  }

  std::vector<double> delays;
  for (std::size_t body = 0; body < time_.size(); body += time_.size() / 256 + 1) {
    if (start_ < time_[body] && time_[body].value() < infinity) delays.push_back(time_[body] - start_);
  }
  const auto median = delays.begin() + static_cast<std::ptrdiff_t>(delays.size() / 2);
  std::nth_element(delays.begin(), median, delays.end());
  const double reach = delays.empty() ? 1e150 : std::max(*median, 1e-150);
  days_per_time_ = static_cast<double>(days_.size()) / reach;
  for (Index body = 0; body < time_.size(); ++body) file(body, time_[body]);
  return true;
}

Index EventQueue::first() {
  if (time_.size() <= 16) return static_cast<Index>(std::min_element(time_.begin(), time_.end()) - time_.begin());
  // A burst of events piles up superseded times; a fresh calendar sheds them.
  if (filed_ > 3 * time_.size() && !draw_up()) return 0;
  while (true) {
    while (next_ < soon_.size() && !is_current(soon_[next_])) ++next_;
    while (!latecomers_.empty() && !is_current(latecomers_.front())) {
      std::pop_heap(latecomers_.begin(), latecomers_.end(), later);
      latecomers_.pop_back();
    }
    if (soon_.size() - next_ <= foresight && tomorrow_ < days_.size()) {
      turn_page();
    } else if (!latecomers_.empty() && (next_ == soon_.size() || later(soon_[next_], latecomers_.front()))) {
      return latecomers_.front().body;
    } else if (next_ < soon_.size()) {
      return soon_[next_].body;
    } else if (!draw_up()) {
      return 0;
    }
  }
}

}  // namespace carom::hard
