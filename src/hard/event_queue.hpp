#pragma once

#include <vector>

#include "math/precise.hpp"
#include "world/world.hpp"

namespace carom::hard {

/// Holds one time for each body and gives the earliest, at a cost that does not grow with their number.
///
/// It is a calendar. The near future is cut into days that hold a few times each; only today's are kept in order, in
/// a heap. A superseded time is not sought out, but dropped when its day comes. When the days run out, a new calendar
/// is drawn up from the times as they then are, so it tunes itself to any rate of events.
class EventQueue {
 public:
  /// Every time starts as infinity.
  explicit EventQueue(Index count);

  void set(Index body, const Precise& time);
  [[nodiscard]] const Precise& time_of(Index body) const { return time_[body]; }

  /// The body with the earliest time, the lowest numbered among equals. There must be at least one body.
  Index first();

 private:
  struct Entry {
    Precise time;
    Index body;
  };
  struct Note {
    Index body;
    Index next;
  };

  static bool later(const Entry& a, const Entry& b) { return b.time < a.time || (a.time == b.time && a.body > b.body); }
  [[nodiscard]] double day_of(const Precise& time) const { return (time - start_) * days_per_time_; }
  [[nodiscard]] bool is_small() const { return time_.size() <= 16; }
  void file(Index body);
  void turn_page();
  bool draw_up();

  std::vector<Precise> time_;
  std::vector<Entry> today_;
  std::vector<Index> days_;  ///< the head of each day's list in `notes_`
  std::vector<Note> notes_;
  std::size_t tomorrow_ = 0;
  Precise start_;
  double days_per_time_ = 0;
};

}  // namespace carom::hard
