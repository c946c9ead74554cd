#include "hard/motion/trajectories.hpp"

#include "hard/series/expansion.hpp"

namespace carom::hard {

namespace {

/// Damped motion dies away until its series would underflow and look exact. It is ended long before that.
void flush(Vec& vector) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(vector[axis]) < 1e-150) vector[axis] = 0;
  }
}

bool suits_track(const World& world, const Frame& frame) {
  const auto shakes = [](const RigidWall& wall) { return wall.motion.amplitude != Vec{} && wall.motion.frequency > 0; };
  return world.dimensions == 1 && world.joints.empty() && world.loads.empty() && frame.stuck.empty() &&
         !world.rules.any_sticks() && std::none_of(world.walls.begin(), world.walls.end(), shakes);
}

}  // namespace

Trajectories::Trajectories(std::shared_ptr<const World> world, const Frame& frame, const Precise& now)
    : world_(std::move(world)),
      has_pressure_(world_->box.periodic_volume() > 0),
      has_moments_(world_->dimensions > 1 && !world_->box.any_periodic()),
      has_weight_moment_(has_moments_ && world_->gravity != Vec{}),
      has_shapes_(world_->has_outlines),
      can_spin_(world_->can_spin(!frame.stuck.empty())),
      is_on_track_(suits_track(*world_, frame)),
      forces_(*world_, frame),
      joints_(*world_, frame, now.value()),
      surfaces_(*world_, now.value()),
      probe_watch_(*world_, frame),
      flights_(world_->size()),
      traits_(world_->size()),
      spin_(frame.spin) {
  for (Index body = 0; body < world_->size(); ++body) {
    flights_[body] = {frame.position[body], world_->reach(body), frame.velocity[body]};
    traits_[body] = {world_->fixed(body) ? fixed : halting};
    if (!world_->fixed(body)) halted_.push_back(body);
    if (world_->fixed(body) && world_->gravity == Vec{}) flights_[body].since = now.value();
  }
  are_few_ = halted_.size() <= 60;
  if (can_spin_) spin_.resize(world_->size());
  if (world_->has_angles) take_shapes(frame);
  line_up_track();
}

void Trajectories::line_up_track() {
  if (!is_on_track_ || world_->size() == 0) return;
  std::vector<double> x;
  x.reserve(flights_.size());
  for (const Flight& flight : flights_) x.push_back(flight.position.x);
  track_ = line_up(*world_, surfaces_, x);
}

Precise Trajectories::since(Index body) const {
  if (const Island* island = island_of(body)) return island->start;
  return is_flying(body) ? flights_[body].since : 0;
}

Kinematics Trajectories::kinematics_otherwise(Index body, const Precise& time) const {
  Kinematics seen{flights_[body].position, flights_[body].velocity};
  const Island* island = island_of(body);
  if (island == nullptr || time == island->start) return seen;
  if (island->is_stepped()) {
    const double t = time - island->start;
    const Vec& velocity = island->step.ends[slot_of(body)].velocity;
    return {seen.position + t * velocity, seen.velocity + t / island->step.length * (velocity - seen.velocity)};
  }
  const double s = (time - island->start) / island->unit;
  for (int axis = 0; axis < world_->dimensions; ++axis) {
    const auto [value, slope] = island->position[slot_of(body) * world_->dimensions + axis].value_and_slope_at(s);
    seen.position[axis] = value;
    seen.velocity[axis] = slope / island->unit;
  }
  return seen;
}

Series Trajectories::coordinate(Index body, int axis, const Precise& from, double unit) const {
  Series x;
  if (const Island* island = island_of(body); island != nullptr && island->is_stepped()) {
    const double velocity = island->step.ends[slot_of(body)].velocity[axis];
    x[0] = flights_[body].position[axis] + (from - island->start) * velocity;
    x[1] = velocity * unit;
    x.size = 2;
  } else if (island != nullptr) {
    x = island->position[slot_of(body) * world_->dimensions + axis];
    x.shift((from - island->start) / island->unit);
    x.stretch(unit / island->unit);
  } else {
    const Kinematics seen = kinematics(body, from);
    x[0] = seen.position[axis];
    x[1] = seen.velocity[axis] * unit;
    x[2] = is_fixed(body) ? 0 : world_->gravity[axis] * unit * unit / 2;
    x.size = 3;
  }
  return x;
}

void Trajectories::begin_settling(std::span<const Index> bodies) {
  for (const Index body : bodies) {
    traits_[body].settled = true;
    traits_[body].slot = 0;
  }
}

void Trajectories::hold(const Constraint& constraint) {
  if (constraint.begins_group) groups_.push_back(held_.size());
  held_.push_back(constraint);
  traits_[constraint.body].slot = static_cast<Index>(groups_.size());
  if (constraint.other.moves(*world_)) traits_[constraint.other.index()].slot = static_cast<Index>(groups_.size());
}

std::span<const Constraint> Trajectories::held_with(Index body) const {
  const Index group = traits_[body].slot;
  if (group == 0) return {};
  return {held_.data() + groups_[group - 1], held_.data() + (group < groups_.size() ? groups_[group] : held_.size())};
}

void Trajectories::stop(Index body, const Precise& time) {
  const Kinematics seen = kinematics(body, time);
  if (!orientations_.empty()) rotate(body, angle_gained(body, time));
  if (can_spin_) spin_[body] = spin(body, time);
  if (const std::optional<Axes> turned = turn_of(body, time)) turn(body, *turned);
  flights_[body] = {seen.position, radius(body), seen.velocity};
  traits_[body].island = halting;
  traits_[body].slot = 0;
  traits_[body].last_change = ++changes_;
  halted_.push_back(body);
}

void Trajectories::halt(Index body, const Precise& time, Ledger& ledger) {
  if (traits_[body].island == in_flight) {
    book_flight(body, flights_[body], time, ledger);
    if (!probe_watch_.is_idle()) probe_watch_.book_flight(body, flights_[body], time, ledger);
    stop(body, time);
  } else if (const Island* island = island_of(body)) {
    island->book(*this, time, ledger);
    if (island->is_stepped())
      last_step_.insert(last_step_.end(), island->constraints.begin(), island->constraints.end());
    islands_.close(traits_[body].island);
    for (const Index member : island->bodies) {
      traits_[member].rattling = island->is_rattling(time);
      if (!probe_watch_.is_idle()) probe_watch_.book_path(*this, member, time, ledger);
      stop(member, time);
      flush(flights_[member].position);
      flush(flights_[member].velocity);
    }
  }
}

void Trajectories::change_walls(double time, Ledger& ledger) {
  for (Index body = 0; body < world_->size(); ++body) {
    if (is_fixed(body)) continue;
    halt(body, time, ledger);
    wrap(body, ledger);
  }
  surfaces_ = Surfaces(*world_, time);
  joints_.cut(*world_, time);
  line_up_track();
}

void Trajectories::book_all(const Precise& time, Ledger& ledger) const {
  for (Index body = 0; body < world_->size(); ++body) {
    if (traits_[body].island == in_flight) book_flight(body, flights_[body], time, ledger);
    if (island_of(body) != nullptr && slot_of(body) == 0) island_of(body)->book(*this, time, ledger);
  }
  ProbeWatch watch = probe_watch_;
  for (Index body = 0; body < world_->size() && !watch.is_idle(); ++body) {
    if (is_flying(body)) watch.book_flight(body, flights_[body], time, ledger);
    if (island_of(body) != nullptr) watch.book_path(*this, body, time, ledger);
  }
}

void Trajectories::wrap(Index body, Ledger& ledger) {
  const Vec excess = world_->box.excess(flights_[body].position);
  flights_[body].position -= excess;
  ledger.wrapped_moment += world_->mass[body] * excess;
  forces_.follow_wrap(body, excess);
  joints_.follow_wrap(body, excess);
}

bool Trajectories::needs_island(Index body) const {
  const bool held = !track_.empty() && (track_[body].held[left] || track_[body].held[right]);
  return (held && forces_.any()) || traits_[body].slot > 0 || forces_.vary_on(body) || !joints_.of(body).empty();
}

Island& Trajectories::form_island(Index seed, const Precise& start, int order) {
  const Index index = islands_.open(start, order);
  std::vector<Constraint>& constraints = islands_[index].constraints;
  const auto claim = [&](Index body, Index slot) {
    Traits& traits = traits_[body];
    traits.constrained = traits.slot > 0 || !joints_.of(body).empty();
    // The first member of a group brings it all.
    if (traits.slot > 0 && groups_[traits.slot - 1] < held_.size()) {
      auto next = held_.begin() + static_cast<std::ptrdiff_t>(std::exchange(groups_[traits.slot - 1], held_.size()));
      do constraints.push_back(*next++);
      while (next != held_.end() && !next->begins_group);
    }
    traits.island = index;
    traits.slot = slot;
  };
  std::size_t followed = 0;
  const auto for_each_tied = [&](Index body, const auto& visit) {
    for (const Index joint : joints_.of(body)) {
      if (!joints_[joint].holds) continue;
      visit(joints_[joint].element.from);
      visit(joints_[joint].element.to);
    }
    for (; followed < constraints.size(); ++followed) {
      const Neighbour other = constraints[followed].other;
      visit(constraints[followed].body);
      if (other.moves(*world_)) visit(other.index());
    }
  };
  islands_.gather(
      index, seed, *world_, forces_, track_, [&](Index body) { return traits_[body].island == halting; }, claim,
      for_each_tied);
  return islands_[index];
}

Island& Trajectories::form_stepped(std::span<const Index> bodies, const Precise& time) {
  const Index index = islands_.open(time, taylor_order);
  Island& island = islands_[index];
  for (const Index body : bodies) {
    traits_[body].island = index;
    traits_[body].slot = static_cast<Index>(island.bodies.size());
    traits_[body].constrained = true;
    island.bodies.push_back(body);
  }
  return island;
}

const std::vector<Index>& Trajectories::launch(const Precise& time, Expansion& expansion) {
  for (const Index body : halted_) {
    traits_[body].settled = false;
    if (traits_[body].island != halting) continue;
    if (needs_island(body)) {
      expansion.expand(*this, form_island(body, time, traits_[body].rattling ? Island::brief_order : taylor_order));
      continue;
    }
    flights_[body] = flight_through(flights_[body].position, flights_[body].velocity, radius(body), time);
    if (!orientations_.empty()) rotate(body, -(time - time.value()) * spin_[body].z);
    traits_[body].island = in_flight;
    traits_[body].constrained = false;
  }
  held_.clear();
  groups_.clear();
  last_step_.clear();
  std::swap(launched_, halted_);
  halted_.clear();
  if (halted_.capacity() > 4096) halted_.shrink_to_fit();  // the start's list holds every body
  return launched_;
}

}  // namespace carom::hard
