#pragma once

#include <vector>

#include "base/index.hpp"
#include "base/large_vector.hpp"
#include "math/constants.hpp"
#include "math/precise.hpp"

namespace carom::hard {

/// Holds one time for each body and gives the earliest, at a cost that does not grow with their number.
///
/// It is a calendar. The near future is cut into days that hold some dozens of times each, and a day is put in order
/// just before it comes. A superseded time is not sought out, but dropped then. When the days run out, a new calendar
/// is drawn up from the times as they then are, so it tunes itself to any rate of events.
class EventQueue {
 public:
  /// How many bodies `upcoming` can usually see.
  static constexpr std::size_t foresight = 16;

  /// Every time starts as infinity.
  explicit EventQueue(Index count);

  void set(Index body, Precise time) {
    time_[body] = time;
    file(body, time);
  }
  [[nodiscard]] const Precise& time_of(Index body) const { return time_[body]; }

  /// The body with the earliest time, the lowest numbered among equals. There must be at least one body.
  Index first();

  /// A count of the times that have been passed, and the body that is likely to be due at a later count; or `none`.
  [[nodiscard]] std::size_t passed() const { return dropped_ + next_; }
  [[nodiscard]] Index upcoming(std::size_t count) const {
    return count - dropped_ < soon_.size() ? soon_[count - dropped_].body : none;
  }
  void prefetch(Index body) const { fetch_early(&time_[body]); }

 private:
  struct Entry {
    Precise time;
    Index body;
  };

  static bool later(const Entry& a, const Entry& b) { return b.time < a.time || (a.time == b.time && a.body > b.body); }
  [[nodiscard]] double day_of(const Precise& time) const { return (time - start_) * days_per_time_; }
  [[nodiscard]] bool is_current(const Entry& entry) const { return entry.time == time_[entry.body]; }

  /// A time beyond the last day is not filed. The next calendar finds it.
  void file(Index body, Precise time) {
    const double day = day_of(time);
    if (!(day < day_count_)) return;
    ++filed_;
    if (day < static_cast<double>(tomorrow_)) {
      admit_late({time, body});
    } else {
      days_[static_cast<Index>(day)].push_back(body);
    }
  }

  void admit_late(const Entry& entry);
  void turn_page();
  bool draw_up();

  LargeVector<Precise> time_;
  std::vector<std::vector<Index>> days_;
  double day_count_ = -infinity;
  Index tomorrow_ = 0;  ///< the days before it have been opened
  std::size_t filed_ = 0;
  Precise start_;
  double days_per_time_ = 0;

  std::vector<Entry> soon_;  ///< the open days, in order from `next_` on
  std::size_t next_ = 0;
  std::size_t dropped_ = 0;
  std::vector<Entry> latecomers_;  ///< a heap of the times set for days that were already open

  // Room for `turn_page`.
  std::vector<Entry> unsorted_;
  std::vector<Index> hour_starts_;
};

}  // namespace carom::hard
