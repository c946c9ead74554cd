#include "base/archive.hpp"
#include "hard/impact/crush.hpp"
#include "hard/rest/haste.hpp"
#include "hard/search/event_scheduler.hpp"
#include "hard/series/expansion.hpp"

// What the hard solver needs, beyond the bodies' motion, to go on with the same bits. A release that changes any of it
// gives the section a new version, and then starts an older checkpoint's bodies afresh from where they are.
//
// Taylor series are not kept, since they follow from the state at their start. Nor is the calendar, which has no effect
// on the order of events.

namespace carom::hard {
namespace {

void transfer_neighbour(Archive& archive, const Trajectories& trajectories, Index owner, Neighbour& other) {
  Index bits = other.bits();
  archive(bits);
  other = Neighbour::of_bits(bits);
  if (!other.exists()) return;
  archive.require(other.is_wall()
                      ? other.index() < trajectories.surfaces().size()
                      : other.image() < 27 && other.index() < trajectories.world().size() && other.index() != owner);
}

void transfer_friction(Archive& archive, Friction& friction) {
  archive.choice(friction.mode, Friction::turning);
  archive.finite(friction.coefficient, friction.heading, friction.backlash, friction.leeway);
}

void transfer_features(Archive& archive, const Trajectories& trajectories, Contact& contact) {
  const auto transfer = [&](FeatureId& feature, const Faces& faces) {
    Index face = feature.face;
    archive(face, feature.is_corner);
    archive.require(face < faces.size());
    feature.face = static_cast<std::uint16_t>(face);
  };
  transfer(contact.features.own, trajectories.faces_of(contact.body));
  transfer(contact.features.other, trajectories.faces_of(contact.other));
}

void transfer_constraint(Archive& archive, const Trajectories& trajectories, Constraint& constraint) {
  const World& world = trajectories.world();
  archive.choice(constraint.kind, Constraint::weld);
  archive.choice(constraint.feature, Feature::vertex);
  archive(constraint.body, constraint.joint, constraint.begins_group, constraint.is_strained);
  archive.require(constraint.body < world.size() && !world.fixed(constraint.body));
  transfer_neighbour(archive, trajectories, constraint.body, constraint.other);
  const bool is_contact = constraint.kind == Constraint::contact;
  archive.require(is_contact ? constraint.other.exists() && constraint.joint == none
                             : constraint.joint < trajectories.joints().size());
  archive.finite(constraint.normal, constraint.gap, constraint.blur, constraint.lever, constraint.wall_velocity,
                 constraint.arm, constraint.other_arm, constraint.apart, constraint.error, constraint.wall_spin,
                 constraint.force, constraint.torque, constraint.spare);
  if (is_contact && trajectories.are_shapes(constraint.body, constraint.other))
    transfer_features(archive, trajectories, constraint);
  transfer_friction(archive, constraint.sliding);
  transfer_friction(archive, constraint.rolling);
}

void transfer_island_step(Archive& archive, Island& island) {
  Island::Step& step = island.step;
  archive(step.length, island.lifetime);
  archive.require(step.length > 0 && island.lifetime > 0);
  island.next_change = island.lifetime;
  archive.finite(step.power, step.work, step.jolt, step.smooth_force, step.potential.energy, step.potential.virial);
  step.ends.resize(island.bodies.size());
  for (Island::Step::End& end : step.ends) {
    archive.finite(end.velocity, end.spin);
    archive(end.turns);
  }
}

/// Neighbours agree about each other, and no ring is held all the way round.
bool is_sound(const World& world, const Track& track) {
  const auto holds = [&](Index body, int side) {
    return track[body].held[side] && track[body].neighbour[side].moves(world);
  };
  std::int64_t unreached = 0;
  for (Index body = 0; body < track.size(); ++body) {
    for (const int side : {left, right}) {
      const Neighbour next = track[body].neighbour[side];
      if (track[body].held[side] && !next.exists()) return false;
      if (world.fixed(body) || !next.moves(world)) continue;
      const TrackPlace& there = track[next.index()];
      if (there.neighbour[1 - side] != next.mirrored(body) || there.held[1 - side] != track[body].held[side])
        return false;
    }
  }
  for (Index body = 0; body < track.size(); ++body) {
    if (world.fixed(body)) continue;
    if (holds(body, left)) {
      ++unreached;
      continue;
    }
    for (Index at = body; holds(at, right); at = track[at].neighbour[right].index()) --unreached;
  }
  return unreached == 0;
}

/// A scramble of who lists whom. Summed over all lists, it shows whether each entry has its mirror image.
std::uint64_t fingerprint(Index body, Neighbour other) {
  std::uint64_t bits = std::uint64_t{body} << 32U | other.bits();
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31U) * 0x9E3779B97F4A7C15;
  return bits;
}

}  // namespace

void SmoothForces::transfer(Archive& archive) {
  for (Vec& periods : spring_periods_) archive.finite(periods);
  for (Arms& arms : arms_) archive.finite(arms.from, arms.to);
}

/// The welds that `MOVE` has are read again, with those whose wall has gone, since constraints know them by number.
void Joints::transfer(Archive& archive, const World& world) {
  std::vector<Entry> entries = entries_;
  const std::size_t count = archive.count(entries.size(), 76);
  archive.require(count >= world.joints.size());
  entries.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    Entry& entry = entries[i];
    archive.finite(entry.arms.from, entry.arms.to, entry.periods);
    archive(entry.piece);
    if (i < world.joints.size()) {
      const Index wall = entry.element.wall;
      archive.require(entry.piece <
                      (wall != none && world.walls[wall].is_faceted() ? world.walls[wall].facets->size() : 1));
      continue;
    }
    JointElement& weld = entry.element;
    weld.kind = JointKind::weld;
    archive(weld.from, weld.to, weld.wall, weld.until);
    archive.require(weld.until >= 0);
    archive.finite(weld.anchor);
    archive.require(
        weld.to < world.size() && weld.from != weld.to &&
        (weld.wall == none ? weld.from < world.size() : weld.wall < world.walls.size() && weld.from == none));
  }
  archive.finite(time_);
  if (!archive.is_reading()) return;
  entries_.clear();
  of_body_.clear();
  for (const Entry& entry : entries) add(entry);
  cut(world, time_);
}

void Trajectories::transfer(Archive& archive, Expansion& expansion) {
  const World& world = *world_;
  double spell_start = surfaces_.from();
  archive.finite(spell_start);
  archive(changes_);
  if (archive.is_reading()) surfaces_ = Surfaces(world, spell_start);

  archive.rows(world.size(), [&](std::size_t body) {
    Flight& flight = flights_[body];
    Traits& traits = traits_[body];
    std::array<bool, 3> flags{traits.rattling, traits.constrained, traits.stepped};
    archive.finite(flight.position, flight.velocity);
    archive(flight.since, traits.last_change, flags[0], flags[1], flags[2]);
    archive.require(flight.since == infinity || (flight.since >= 0 && flight.since < 1e150));
    archive.require(!(is_on_track_ || is_fixed(body)) || !(flags[1] || flags[2]));
    traits.rattling = flags[0];
    traits.constrained = flags[1];
    traits.stepped = flags[2];
  });
  const std::size_t spinning = spin_.size();
  archive.list(spin_, sizeof(Vec), [&](Vec& spin) { archive.finite(spin); });
  archive.require(spin_.size() == spinning);
  for (Orientation& orientation : orientations_) {
    archive.finite(orientation.turns, orientation.angle);
    orientation.heading = angle_in_radians(orientation.angle);
  }
  probe_watch_.transfer(archive);
  forces_.transfer(archive);
  joints_.transfer(archive, world);
  archive.list(axes_, sizeof(Axes), [&](Axes& axes) { archive.finite(axes.axis[0], axes.axis[1], axes.axis[2]); });

  for (Index body = 0; body < track_.size(); ++body) {
    for (const int side : {left, right}) {
      transfer_neighbour(archive, *this, body, track_[body].neighbour[side]);
      archive(track_[body].held[side]);
    }
  }
  archive.require(is_sound(world, track_));
  transfer_islands(archive, expansion);
}

/// A stepped island lists its bodies. One of series is gathered again from its first body and its constraints.
void Trajectories::transfer_island(Archive& archive, Index seed, Expansion& expansion) {
  Island read;
  Island& island = archive.is_reading() ? read : islands_[traits_[seed].island];
  bool is_brief = island.order == Island::brief_order;
  bool is_stepped = island.is_stepped();
  archive.finite(island.start);
  archive(is_brief, is_stepped);
  archive.list(island.constraints, 400,
               [&](Constraint& constraint) { transfer_constraint(archive, *this, constraint); });
  archive.require(!is_on_track_ || (island.constraints.empty() && !is_stepped));
  const auto is_free = [&](Index body) { return body < world_->size() && traits_[body].island == halting; };
  if (is_stepped) {
    archive.list(island.bodies, 4, [&](Index& body) { archive(body); });
    transfer_island_step(archive, island);
  }
  if (!archive.is_reading()) return;

  if (is_stepped) {
    std::vector<Index> sorted = read.bodies;
    std::sort(sorted.begin(), sorted.end());
    archive.require(!sorted.empty() && read.bodies[0] == seed && std::all_of(sorted.begin(), sorted.end(), is_free) &&
                    std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end());
    Island& formed = form_stepped(read.bodies, read.start);
    formed = std::move(read);
    return;
  }
  held_.clear();
  groups_.clear();
  for (const Constraint& constraint : read.constraints) {
    archive.require(is_free(constraint.body) &&
                    (!constraint.other.moves(*world_) || is_free(constraint.other.index())));
    archive.require(constraint.begins_group || !held_.empty());
    hold(constraint);
  }
  Island& formed = form_island(seed, read.start, is_brief ? Island::brief_order : taylor_order);
  archive.require(formed.constraints.size() == read.constraints.size());
  for (const Index body : formed.bodies) {
    const auto is_closed = [&](Index end) { return end == none || is_fixed(end) || island_of(end) == &formed; };
    for (const Index spring : forces_.springs_of(body))
      archive.require(is_closed(world_->springs[spring].from) && is_closed(world_->springs[spring].to));
    for (const Index joint : joints_.of(body))
      archive.require(!joints_[joint].holds ||
                      (is_closed(joints_[joint].element.from) && is_closed(joints_[joint].element.to)));
  }
  archive.require(world_->attraction == 0 || formed.bodies.size() == halted_.size());
  expansion.expand(*this, formed);
}

void Trajectories::transfer_islands(Archive& archive, Expansion& expansion) {
  std::vector<Index> seeds;
  std::vector<Index> constrained;
  for (Index body = 0; body < world_->size(); ++body) {
    if (island_of(body) != nullptr && slot_of(body) == 0) seeds.push_back(body);
    if (!archive.is_reading() || is_fixed(body)) continue;
    if (traits_[body].constrained) constrained.push_back(body);
    if (flights_[body].since == infinity) continue;
    archive.require(!needs_island(body) && !traits_[body].stepped);
    traits_[body].island = in_flight;
  }

  archive.list(seeds, 30, [&](Index& seed) {
    archive(seed);
    archive.require(seed < world_->size() && traits_[seed].island == halting);
    transfer_island(archive, seed, expansion);
  });
  for (const Index body : constrained) traits_[body].constrained = true;
  for (const Index body : halted_) archive.require(traits_[body].island != halting);
  halted_ = std::vector<Index>();
  held_.clear();
  groups_.clear();
}

void Shells::transfer(Archive& archive, const Trajectories& trajectories) {
  const World& world = trajectories.world();
  archive(shortest_period_, thickest_);
  archive.finite(thinnest_);
  archive.require(thickest_ >= thinnest_);
  if (are_bounded()) grid_.transfer(archive, world.box, world.size());

  if (archive.is_reading()) neighbours_ = NeighbourTable(world.size());
  std::uint64_t unmatched = 0;
  std::vector<Neighbour> listed;
  for (Index body = 0; body < world.size(); ++body) {
    listed.assign(neighbours_[body].begin(), neighbours_[body].end());
    archive.list(listed, 4, [&](Neighbour& other) { transfer_neighbour(archive, trajectories, body, other); });
    if (!archive.is_reading()) continue;
    bool is_past_walls = false;
    for (const Neighbour other : listed) {
      archive.require(other.exists() && !(is_past_walls && other.is_wall()));
      is_past_walls = !other.is_wall();
      neighbours_.append(body, other);
      if (trajectories.is_fixed(body) || other.is_wall() || trajectories.is_fixed(other.index())) continue;
      unmatched += fingerprint(body, other) - fingerprint(other.index(), other.mirrored(body));
    }
  }
  archive.require(unmatched == 0);
}

void EventScheduler::transfer(Archive& archive, const Trajectories& trajectories, const Precise& now) {
  if (!trajectories.is_on_track()) shells_.transfer(archive, trajectories);
  archive.rows(trajectories.world().size(), [&](std::size_t row) {
    const auto body = static_cast<Index>(row);
    Prediction prediction = predictions_[body];
    Precise time = time_of(body);
    archive.choice(prediction.kind, Prediction::renew_series);
    transfer_neighbour(archive, trajectories, body, prediction.other);
    archive(prediction.made_at, time);
    if (!archive.is_reading()) return;
    archive.require(time.value() >= now.value() && std::abs(time.rest()) <= epsilon * time.value());
    archive.require(!trajectories.is_fixed(body) || time.value() == infinity);
    archive.require(prediction.kind != Prediction::leave_shell || shells_.are_bounded());
    archive.require(prediction.kind != Prediction::renew_series || trajectories.island_of(body) != nullptr);
    schedule(body, time, prediction);
  });
}

void Haste::transfer(Archive& archive) {
  archive.list(records_, 17,
               [&](Record& record) { archive(record.last, record.last_rest, record.haste, record.steps_owed); });
  archive.require(records_.empty() || records_.size() == bodies_);
}

void CrushWatch::transfer(Archive& archive) {
  const bool has_piston = next_count_ != UINT64_MAX;
  archive(first_count_, next_count_, first_work_, first_energy_);
  for (Reading& reading : readings_) archive(reading.time, reading.work);
  if (!has_piston) next_count_ = UINT64_MAX;
}

}  // namespace carom::hard
