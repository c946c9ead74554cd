#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "carom/event.hpp"
#include "soft/step/step_plan.hpp"

namespace carom::soft {

/// A SlotContactSample that needs no slots, so that it can go to another rank. The earlier body is `a`.
struct ContactSample {
  Index a = 0;
  Index b = 0;
  bool with_wall = false;
  ContactReport report;
  Motion motion_a;
  Motion motion_b;
  Vec point = {};

  /// What is only known where a shape takes part.
  struct Turning {
    Arms arms;
    double friction = 0;
    std::array<double, 2> spins{};
    std::array<double, 2> inertias{};  ///< 0 for a wall or a fixed body
  };
  std::optional<Turning> turning = std::nullopt;
};

ContactSample by_body(const SlotContactSample& seen, const Particles& particles);

/// Turns the contacts of each step into events. First and last touch are interpolated between steps.
class ContactLog {
 public:
  /// Carries on with contacts that have already begun.
  explicit ContactLog(const std::vector<Event>& lasting);

  void begin_step(double time);
  /// `kick` is the time for which the force acts.
  void note(const ContactSample& contact, double kick, const Box& box, const Vec& origin);
  /// Ends the contacts that this step did not note.
  void end_step(const Particles& particles);

  /// Events that take no time: the breaking of bonds.
  void add_ended(const std::vector<Event>& events) { ended_.insert(ended_.end(), events.begin(), events.end()); }

  std::vector<Event> take_ended();
  /// The contacts that still last, as they stand.
  [[nodiscard]] std::vector<Event> lasting() const;
  /// For when no more steps will be noted.
  void forget_lasting() {
    spells_.clear();
    started_ = false;
  }

  void transfer(Archive& archive, const World& world);

 private:
  struct Spell {
    Event event;
    double time_to_part = 0;
    bool noted = false;
  };

  Spell& spell_of(const Event& event);

  double time_ = 0;
  double last_step_ = 0;
  bool started_ = false;
  std::unordered_map<std::uint64_t, Spell> spells_;
  std::vector<Event> ended_;
};

}  // namespace carom::soft
