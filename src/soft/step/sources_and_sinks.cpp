#include "soft/step/sources_and_sinks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "math/random.hpp"
#include "world/probes.hpp"

namespace carom::soft {
namespace {

/// In each step, for the first body in line.
constexpr int places_tried = 12;

std::uint64_t bits_in(double number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return bits;
}

/// 1 + what drag takes off a body's velocity in half a step.
double drag_factor(const SourcesAndSinks::Moment& now, Index body) {
  return 1 + now.world.drag * now.last_step / (2 * now.world.mass[body]);
}

/// The sink that a body has entered in the last step, or `none`.
Index sink_entered(const SourcesAndSinks::Moment& now, const Vec& position, const Vec& velocity) {
  const Vec before = position - now.last_step * velocity;
  return now.world.sinks.first([&](const Bounds& sink) { return sink.meets(before, position); });
}

}  // namespace

SourcesAndSinks::SourcesAndSinks(const World& world, const Frame& start, double time) : mass_since_(time) {
  for (Index body = 0; body < world.size(); ++body) {
    if (!world.fixed(body) && start.has(body)) mass_ += world.mass[body];
  }
  if (!world.has_sources_or_sinks()) return;
  absent_ = {start.position, start.velocity, {}, {}, start.presence, start.first};
  absent_.presence.resize(world.size());
  if (world.has_angles) absent_.angle = start.angle;
  absent_.angle.resize(world.has_angles ? start.position.size() : 0);
  if (world.has_clumps) absent_.orientation = start.orientation;
  absent_.orientation.resize(world.has_clumps ? start.position.size() : 0);
  for (const Pour& pour : world.pours) {
    Queue& queue = queues_.emplace_back();
    while (queue.next < pour.count && absent_.presence[pour.first + queue.next] != Presence::waiting) ++queue.next;
  }
}

double SourcesAndSinks::mass_time_until(double time) const {
  return mass_time_.value() + mass_.value() * (time - mass_since_);
}

/// Velocities are half a step behind, so a body is booked as it was when the last step began. Gravity and drag then
/// add up exactly.
void SourcesAndSinks::book(const Moment& now, const BodyRecord& record, double sign) {
  const World& world = now.world;
  const Index body = record.body;
  const double mass = sign * world.mass[body];
  const Vec midway = record.velocity;
  const Vec velocity = drag_factor(now, body) * midway - now.last_step / 2 * world.gravity;
  const Vec position = record.position - now.last_step * midway;
  const bool is_clump = world.clump(body) != nullptr;
  const Vec spin_momentum = is_clump ? record.momentum : world.inertia(body) * record.spin;
  const double spin_energy =
      is_clump ? dot(record.spin, spin_momentum) / 2 : world.inertia(body) * squared(record.spin) / 2;
  now.ledger.work += mass * (squared(velocity) / 2 - dot(world.gravity, position)) + sign * spin_energy;
  now.ledger.receive(mass * velocity);
  now.ledger.external_angular += mass * drag_factor(now, body) * cross(position, midway) + sign * spin_momentum;
  book_presence(world, body, record.position, sign, now.ledger);
  if (now.mass_moment) now.mass_moment->sum += mass * position;

  const double time = now.time - now.last_step;
  mass_time_ += mass_.value() * (time - mass_since_);
  mass_since_ = time;
  mass_ += mass;
}

bool SourcesAndSinks::drain(const Moment& now) {
  Particles& particles = now.particles;
  std::vector<BodyRecord> leaving;
  for (const Block& block : now.blocks) {
    for (const Index slot : block.near_sinks) {
      const Index sink = sink_entered(now, particles.place[slot].position, particles.motion[slot].velocity);
      if (sink != none && !particles.is_vacant(slot)) leaving.push_back(particles.record_of(slot));
    }
  }
  if (!now.comm.any(!leaving.empty())) return false;

  leaving = now.comm.share(std::move(leaving));
  std::sort(leaving.begin(), leaving.end(), [](const BodyRecord& a, const BodyRecord& b) { return a.body < b.body; });
  for (const BodyRecord& record : leaving) {
    const Index body = record.body;
    book(now, record, -1);
    ++now.ledger.removed;
    now.ledger.removed_mass += now.world.mass[body];
    const std::string& material = now.world.kinds[now.world.kind[body]].material;
    now.ledger.sunk[{sink_entered(now, record.position, record.velocity), material}] += now.world.mass[body];
    absent_.presence[body] = Presence::gone;
    if (particles.slot[body] != none) particles.vacate(particles.slot[body]);
    if (!has_row(body)) continue;
    absent_.position[body - absent_.first] = record.position;
    absent_.velocity[body - absent_.first] = {};
    if (now.world.has_angles) absent_.angle[body - absent_.first] = record.angle;
    if (now.world.has_clumps) absent_.orientation[body - absent_.first] = record.orientation;
  }
  return true;
}

std::optional<Vec> SourcesAndSinks::find_room(const Moment& now, const Pour& pour, Index body) {
  const World& world = now.world;
  const double radius = world.reach(body);
  KeyedRandom random{world.seed, body, bits_in(now.time)};
  for (int attempt = 0; attempt < places_tried; ++attempt) {
    Vec centre =
        pour.region.draw_centre(world.box, radius, [&](double low, double high) { return random.uniform(low, high); });
    if (!pour.region.cylinder_holds(centre, radius)) continue;
    centre -= world.box.excess(centre);
    bool is_clear = true;
    now.lists.for_each_near(centre, radius, [&](Index slot) {
      const Place& other = now.particles.place[slot];
      if (squared(world.box.nearest_image(other.position - centre)) < squared(other.radius + radius)) is_clear = false;
    });
    const auto is_away = [&](const RigidWall& wall) {
      const double travel = now.slides.empty() ? 0 : now.slides[&wall - world.walls.data()].travel;
      return wall.nearest_within(centre - travel * wall.motion.load.way, radius, now.time).distance >= radius;
    };
    if (!now.comm.any(!is_clear) && std::all_of(world.walls.begin(), world.walls.end(), is_away)) return centre;
  }
  return std::nullopt;
}

Index SourcesAndSinks::count_due(const Moment& now, const Pour& pour, Queue& queue) {
  const double due = pour.timetable.due_by(now.time);
  if (!pour.timetable.is_by_mass) return static_cast<Index>(std::min<double>(std::floor(due + 0.5), pour.count));
  for (; queue.weighed < pour.count; ++queue.weighed) {
    const double mass = now.world.mass[pour.first + queue.weighed];
    if (queue.weight + mass / 2 > due) break;
    queue.weight += mass;
  }
  return queue.weighed;
}

double SourcesAndSinks::pour(const Moment& now, const std::function<void()>& prepare_lists,
                             const std::function<void(const BodyRecord&)>& welcome) {
  double top_speed = 0;
  for (std::size_t index = 0; index < queues_.size(); ++index) {
    const Pour& pour = now.world.pours[index];
    Queue& queue = queues_[index];
    if (now.time - now.last_step >= pour.timetable.until) continue;
    const Index due = count_due(now, pour, queue);
    for (; queue.next < due; ++queue.next) {
      const Index body = pour.first + queue.next;
      prepare_lists();
      const std::optional<Vec> centre = find_room(now, pour, body);
      if (!centre) {
        queue.most_overdue = std::max(queue.most_overdue, due - queue.next);
        break;
      }
      std::vector<BodyRecord> waiting;
      if (has_row(body)) {
        waiting.push_back(
            {body, *centre, absent_.velocity_of(body), {}, absent_.angle_of(body), absent_.orientation_of(body)});
      }
      BodyRecord newcomer = now.comm.share(std::move(waiting)).front();
      newcomer.velocity = (newcomer.velocity + now.last_step / 2 * now.world.gravity) / drag_factor(now, body);
      welcome(newcomer);
      book(now, newcomer, 1);
      absent_.presence[body] = Presence::here;
      top_speed = std::max(top_speed, norm(newcomer.velocity));
    }
  }
  return top_speed;
}

std::vector<std::string> SourcesAndSinks::warnings(const World& world) const {
  std::vector<std::string> warnings;
  for (std::size_t index = 0; index < queues_.size(); ++index) {
    const Pour& pour = world.pours[index];
    const Queue& queue = queues_[index];
    if (queue.most_overdue < std::min<Index>(pour.count, 3 + pour.count / 200)) continue;
    warnings.push_back(
        fmt::format("fill{} fell {} bodies behind its rate, because its region had no room for them clear of bodies "
                    "and walls; {} of {} are in. Widen the "
                    "region, lower the rate, or give the fill a velocity that clears the region.",
                    pour.fill + 1, queue.most_overdue, queue.next, pour.count));
  }
  return warnings;
}

}  // namespace carom::soft
