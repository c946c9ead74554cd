#include "soft/law/contact_log.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace carom::soft {
namespace {

/// A fixed order, whatever the order of slots and of the hash table.
bool earlier(const Event& x, const Event& y) {
  return std::tie(x.time, x.a, x.with_wall, x.b) < std::tie(y.time, y.a, y.with_wall, y.b);
}

std::uint64_t key_of(std::uint64_t a, std::uint64_t b, bool with_wall) {
  return a << 33U | b << 1U | (with_wall ? 1U : 0U);
}

Event::Side side_of(const Motion& motion) { return {1 / motion.inverse_mass, motion.velocity, motion.velocity}; }

/// For a contact that a sink or the end of a wall has cut short. A body that has gone keeps its last velocity.
void update_velocities(Event& event, const Particles& particles) {
  const auto update = [&](std::uint64_t body, Event::Side& side) {
    const Index slot = particles.slot[body];
    if (slot == none) return;
    side.after = particles.motion[slot].velocity;
    if (side.inertia > 0) side.spin_after = particles.spin_of(slot).z;
  };
  update(event.a, event.side_a);
  if (!event.with_wall) update(event.b, event.side_b);
}

ContactSample::Turning turning_of(const SlotContactSample& seen, const Arms& arms, const Particles& particles) {
  ContactSample::Turning turning{arms, seen.friction};
  for (std::size_t side = 0; side < (seen.with_wall ? 1 : 2); ++side) {
    const Motion& spin = particles.spin[side == 0 ? seen.pair.i : seen.pair.j];
    if (spin.inverse_mass == 0) continue;
    turning.spins[side] = spin.velocity.z;
    turning.inertias[side] = 1 / spin.inverse_mass;
  }
  return turning;
}

/// On a wall's surface, or midway through the overlap of two bodies. It is measured from the earlier one, whichever
/// slot comes first.
Vec point_of(const SlotContactSample& seen, const Particles& particles) {
  const auto [i, j] = seen.pair;
  if (seen.arms) return particles.place[i].position + seen.arms->from;
  if (seen.point) return *seen.point;
  const bool is_reversed = !seen.with_wall && particles.body[j] < particles.body[i];
  const Place& from = particles.place[is_reversed ? j : i];
  const double arm = from.radius - seen.report.overlap / (seen.with_wall ? 1 : 2);
  return from.position + (is_reversed ? -arm : arm) * seen.report.normal;
}

/// An event's point and arms are means by impulse. This is the weight of one more `impulse` in them.
double share_of(double impulse, const Event& event) {
  const double total = event.impulse + impulse;
  return impulse > 0 && total >= impulse ? impulse / total : 0;
}

void note_point(const Vec& point, double share, bool is_new, const Box& box, const Vec& origin, Event& event) {
  Vec mean = is_new ? point : event.point - origin;
  mean += share * box.nearest_image(point - mean);
  event.point = mean - box.excess(mean) + origin;
}

void note_turning(const ContactSample::Turning& turning, double share, bool is_new, Event& event) {
  for (std::size_t k = 0; k < 2; ++k) {
    Event::Side& side = k == 0 ? event.side_a : event.side_b;
    if (turning.inertias[k] == 0) continue;
    side.inertia = turning.inertias[k];
    side.arm += share * ((k == 0 ? turning.arms.from : turning.arms.to) - side.arm);
    side.spin_after = turning.spins[k];
    if (is_new) side.spin_before = side.spin_after;
  }
}

}  // namespace

ContactSample by_body(const SlotContactSample& seen, const Particles& particles) {
  const auto [i, j] = seen.pair;
  ContactSample contact{particles.body[i],   seen.with_wall ? j : particles.body[j],
                        seen.with_wall,      seen.report,
                        particles.motion[i], seen.with_wall ? Motion{seen.wall_velocity} : particles.motion[j]};
  contact.point = point_of(seen, particles);
  if (seen.arms) contact.turning = turning_of(seen, *seen.arms, particles);
  if (seen.with_wall || contact.a < contact.b) return contact;  // as it is with any shape
  std::swap(contact.a, contact.b);
  std::swap(contact.motion_a, contact.motion_b);
  contact.report.normal = -contact.report.normal;
  contact.report.push = -contact.report.push;
  contact.report.friction = -contact.report.friction;
  return contact;
}

ContactLog::ContactLog(const std::vector<Event>& lasting) {
  for (const Event& event : lasting) {
    if (event.breakage == Breakage::unbroken) {
      spell_of(event).event = event;
    } else {
      ended_.push_back(event);
    }
  }
}

ContactLog::Spell& ContactLog::spell_of(const Event& event) {
  return spells_[key_of(event.a, event.b, event.with_wall)];
}

void ContactLog::begin_step(double time) {
  last_step_ = std::exchange(started_, true) ? time - time_ : 0;
  time_ = time;
}

void ContactLog::note(const ContactSample& contact, double kick, const Box& box, const Vec& origin) {
  const ContactReport& touch = contact.report;
  const std::uint64_t key = key_of(contact.a, contact.b, contact.with_wall);
  if (!touch.touching && !spells_.contains(key)) return;

  const auto [entry, is_new] = spells_.try_emplace(key);
  Spell& spell = entry->second;
  if (is_new) {
    const double since_touch = touch.closing_speed > 0 ? touch.overlap / touch.closing_speed : 0;
    spell.event = {time_ - std::min(since_touch, last_step_), contact.a, contact.b, contact.with_wall};
    spell.event.normal = touch.normal + Vec{};  // which has no negative zero, whichever slot came first
    spell.event.side_a = side_of(contact.motion_a);
    spell.event.side_b = side_of(contact.motion_b);
  }
  spell.event.side_a.after = contact.motion_a.velocity;
  if (!contact.with_wall) spell.event.side_b.after = contact.motion_b.velocity;
  spell.event.loss += touch.loss;
  const double share = is_new ? 1 : share_of(kick * touch.force, spell.event);
  note_point(contact.point, share, is_new, box, origin, spell.event);
  if (contact.turning) {
    note_turning(*contact.turning, share, is_new, spell.event);
    spell.event.friction_impulse += kick * contact.turning->friction;
  }
  if (!touch.touching) return;

  spell.event.impulse += kick * touch.force;
  spell.event.duration = time_ - spell.event.time;
  spell.event.overlap = std::max(spell.event.overlap, touch.overlap);
  spell.time_to_part = touch.closing_speed < 0 ? touch.overlap / -touch.closing_speed : infinity;
  spell.noted = true;
}

void ContactLog::end_step(const Particles& particles) {
  const auto before = static_cast<std::ptrdiff_t>(ended_.size());
  for (auto entry = spells_.begin(); entry != spells_.end();) {
    Spell& spell = entry->second;
    if (std::exchange(spell.noted, false)) {
      ++entry;
      continue;
    }
    update_velocities(spell.event, particles);
    spell.event.duration += std::min(spell.time_to_part, last_step_);
    ended_.push_back(spell.event);
    entry = spells_.erase(entry);
  }
  std::sort(ended_.begin() + before, ended_.end(), earlier);
}

std::vector<Event> ContactLog::take_ended() { return std::exchange(ended_, {}); }

std::vector<Event> ContactLog::lasting() const {
  std::vector<Event> events;
  events.reserve(spells_.size());
  for (const auto& entry : spells_) events.push_back(entry.second.event);
  std::sort(events.begin(), events.end(), earlier);
  return events;
}

}  // namespace carom::soft
