#include "base/archive.hpp"
#include "hard/impact/crush.hpp"
#include "hard/motion/expansion.hpp"
#include "hard/rest/guard.hpp"
#include "hard/search/event_scheduler.hpp"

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

void transfer_rest(Archive& archive, const Trajectories& trajectories, RestingContact& rest) {
  archive(rest.count, rest.is_pinned);
  archive.require(rest.count > 0 && rest.count <= trajectories.world().dimensions);
  for (int i = 0; i < rest.count; ++i) {
    RestingContact::Face& face = rest.faces[i];
    archive(face.surface, face.wall);
    archive.finite(face.wall_velocity, face.normal, face.dual);
    archive.require(face.surface < trajectories.surfaces().size() &&
                    face.wall == trajectories.surfaces()[face.surface].wall);
  }
  archive.choice(rest.mode, RestingContact::swerving);
  archive.finite(rest.friction, rest.spin_share, rest.heading, rest.slip_to_spare);
  archive(rest.until);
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
    bool rattling = traits.rattling;
    archive.finite(flight.position, flight.velocity);
    archive(flight.since, traits.last_change, rattling);
    archive.require(flight.since == infinity || (flight.since >= 0 && flight.since < 1e150));
    traits.rattling = rattling;
  });
  const std::size_t spinning = spin_.size();
  archive.list(spin_, sizeof(Vec), [&](Vec& spin) { archive.finite(spin); });
  archive.require(spin_.size() == spinning);
  forces_.transfer(archive);

  for (Index body = 0; body < track_.size(); ++body) {
    for (const int side : {left, right}) {
      transfer_neighbour(archive, *this, body, track_[body].neighbour[side]);
      archive(track_[body].held[side]);
    }
  }
  archive.require(is_sound(world, track_));
  transfer_rests(archive);
  transfer_islands(archive, expansion);
}

void Trajectories::transfer_rests(Archive& archive) {
  std::vector<Index> resting;
  for (Index body = 0; !rests_.empty() && body < world_->size(); ++body) {
    if (traits_[body].resting) resting.push_back(body);
  }
  archive.list(resting, 150, [&](Index& body) {
    archive(body);
    archive.require(world_->dimensions > 1 && body < world_->size() && !is_fixed(body));
    traits_[body].resting = true;
    transfer_rest(archive, *this, rests_[body]);
  });
}

void Trajectories::transfer_islands(Archive& archive, Expansion& expansion) {
  std::vector<Index> seeds;
  for (Index body = 0; body < world_->size(); ++body) {
    if (island_of(body) != nullptr && slot_of(body) == 0) seeds.push_back(body);
    if (!archive.is_reading() || is_fixed(body)) continue;
    const bool flies = !forces_.any() || !needs_island(body);
    archive.require(flies == (flights_[body].since < infinity));
    if (flies) traits_[body].island = in_flight;
  }

  archive.list(seeds, 21, [&](Index& seed) {
    archive(seed);
    archive.require(seed < world_->size() && traits_[seed].island == halted);
    const Island* island = island_of(seed);
    Precise start = island != nullptr ? island->start : 0;
    bool is_brief = island != nullptr && island->order == Island::brief_order;
    archive.finite(start);
    archive(is_brief);
    if (!archive.is_reading()) return;
    expansion.expand(*this, form_island(seed, start, is_brief ? Island::brief_order : taylor_order));
  });
  for (const Index body : halted_) archive.require(traits_[body].island != halted);
  halted_ = std::vector<Index>();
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
  if (trajectories.world().dimensions > 1) shells_.transfer(archive, trajectories);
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

void Guard::transfer(Archive& archive) {
  archive.rows(history_.size(), [&](std::size_t body) {
    History& history = history_[body];
    archive(history.last_impact, history.last_impact_rest, history.haste, history.with_flat_walls_alone);
  });
}

void CrushWatch::transfer(Archive& archive) {
  const bool has_piston = next_count_ != UINT64_MAX;
  archive(first_count_, next_count_, first_work_, first_energy_);
  for (Reading& reading : readings_) archive(reading.time, reading.work);
  if (!has_piston) next_count_ = UINT64_MAX;
}

}  // namespace carom::hard
