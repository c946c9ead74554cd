#pragma once

#include <cstdint>
#include <vector>

#include "hard/motion/contact.hpp"

namespace carom::hard {

/// Tells when a body's events come so fast that exact ones would take for ever, and contact dynamics must take over.
class Haste {
 public:
  /// A small scene can afford thousands of events for each rattle. A large one has too many rattles.
  explicit Haste(const Trajectories& trajectories)
      : bodies_(trajectories.world().size()), patience_(trajectories.are_few() ? 4096 : least_patience) {}

  /// Whether an impact follows so soon on the last events of both sides that they have hardly moved apart.
  [[nodiscard]] bool is_quick(const Trajectories& trajectories, const Contact& contact, double closing_speed,
                              const Precise& now) const {
    const Index other = contact.other.moves(trajectories.world()) ? contact.other.index() : contact.body;
    const double interval = std::max(since_last(contact.body, now), since_last(other, now));
    const double size = size_at(trajectories, contact);
    const double closed = closing_speed * interval;
    if (closed < small_length(trajectories, contact, 1e-7)) return true;
    if (closed > 1e-3 * size || !trajectories.forces().any()) return false;
    const double fall = norm(smooth_force_on(trajectories, contact.body, now).force) /
                        trajectories.world().mass[contact.body] * squared(interval);
    return fall > 0 && fall < 2.5e-5 * size;
  }

  [[nodiscard]] double since_last(Index body, const Precise& now) const {
    return records_.empty() ? infinity : (now - records_[body].last) - records_[body].last_rest;
  }

  [[nodiscard]] bool is_rising(Index body) const { return !records_.empty() && records_[body].haste > 0.25F; }

  // What an event adds to the haste, which is too much at 1.
  static constexpr double stalled = 1.0 / 48;
  static constexpr double crawling = 1.0 / 256;
  /// An impact among many constraints is dear, and many more are needed to settle them.
  [[nodiscard]] double of_quick_impact(bool loses_energy, std::size_t constraints) const {
    const double patience =
        std::max(least_patience, patience_ / std::max(1.0, squared(static_cast<double>(constraints) / 3)));
    return 1 / (loses_energy ? patience : 64 * patience);
  }

  /// A `weight` of 0 is an event that came in good time. True if the haste is too much.
  bool note(Index body, double weight, const Precise& now) {
    if (records_.empty() && weight == 0) return false;
    Record& record = record_of(body);
    record.last = now.value();
    record.last_rest = static_cast<float>(now - now.value());
    record.haste = static_cast<float>(weight > 0 ? record.haste + weight : record.haste / 2);
    return record.haste >= 1;
  }
  /// From now on the times of all events are kept.
  void begin_timing() { records_.resize(bodies_); }

  /// Once stepped, a body stays so for a while, and has little patience when it comes back.
  void begin_stepping(Index body) {
    Record& record = record_of(body);
    record.steps_owed = 8;
    record.haste = std::min(record.haste, static_cast<float>(std::max(1 - 128 / patience_, 0.25)));
  }
  /// True if it has been stepped long enough.
  bool note_step(Index body) {
    std::uint8_t& owed = record_of(body).steps_owed;
    if (owed > 0) --owed;
    return owed == 0;
  }

  void transfer(Archive& archive);

 private:
  static constexpr double least_patience = 16;

  struct Record {
    double last = -1e100;
    float last_rest = 0;  ///< what a double cannot hold of that time
    float haste = 0;
    std::uint8_t steps_owed = 0;
  };

  Record& record_of(Index body) {
    begin_timing();
    return records_[body];
  }

  Index bodies_;
  double patience_;
  std::vector<Record> records_;  ///< empty while nothing has lost energy or lasted, as in an elastic gas
};

}  // namespace carom::hard
