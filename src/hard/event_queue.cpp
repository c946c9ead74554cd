#include "hard/event_queue.hpp"

#include <algorithm>

namespace carom::hard {

EventQueue::EventQueue(Index count) : time_(count, infinity) {}

void EventQueue::set(Index body, const Precise& time) {
  time_[body] = time;
  if (!days_.empty()) file(body);
}

/// A time beyond the last day is not filed. The next calendar finds it.
void EventQueue::file(Index body) {
  const double day = day_of(time_[body]);
  if (day < static_cast<double>(tomorrow_)) {
    today_.push_back({time_[body], body});
    std::push_heap(today_.begin(), today_.end(), later);
  } else if (day < static_cast<double>(days_.size())) {
    Index& head = days_[static_cast<std::size_t>(day)];
    notes_.push_back({body, head});
    head = static_cast<Index>(notes_.size() - 1);
  }
}

void EventQueue::turn_page() {
  const Index head = days_[tomorrow_++];
  for (Index note = head; note != none; note = notes_[note].next) {
    const Index body = notes_[note].body;
    if (day_of(time_[body]) < static_cast<double>(tomorrow_)) today_.push_back({time_[body], body});
  }
  std::make_heap(today_.begin(), today_.end(), later);
}

/// Starts a calendar that reaches to about the median time. False if no time is finite.
bool EventQueue::draw_up() {
  today_.clear();
  notes_.clear();
  days_.clear();
  start_ = *std::min_element(time_.begin(), time_.end());
  if (start_.value() == infinity) return false;

  std::vector<double> delays;
  for (std::size_t body = 0; body < time_.size(); body += time_.size() / 256 + 1) {
    if (start_ < time_[body] && time_[body].value() < infinity) delays.push_back(time_[body] - start_);
  }
  const auto median = delays.begin() + static_cast<std::ptrdiff_t>(delays.size() / 2);
  std::nth_element(delays.begin(), median, delays.end());
  days_.assign(time_.size() / 4, none);
  const double reach = delays.empty() ? 1e150 : std::max(*median, 1e-150);
  days_per_time_ = static_cast<double>(days_.size()) / reach;
  tomorrow_ = 0;
  for (Index body = 0; body < time_.size(); ++body) file(body);
  return true;
}

Index EventQueue::first() {
  if (is_small()) return static_cast<Index>(std::min_element(time_.begin(), time_.end()) - time_.begin());
  // A burst of events piles up superseded times; a fresh calendar sheds them.
  if (today_.size() + notes_.size() > 3 * time_.size() && !draw_up()) return 0;
  while (true) {
    while (!today_.empty()) {
      if (today_.front().time == time_[today_.front().body]) return today_.front().body;
      std::pop_heap(today_.begin(), today_.end(), later);
      today_.pop_back();
    }
    if (tomorrow_ >= days_.size() && !draw_up()) return 0;
    turn_page();
  }
}

}  // namespace carom::hard
