#include "soft/shapes/shape_worker.hpp"

#include <algorithm>

#include "soft/joints/welds.hpp"
#include "soft/walls/wall_spot.hpp"

namespace carom::soft {
namespace {

/// The slots of the earlier body and the later one.
Pair by_number(const Pair& pair, const Particles& particles) {
  return particles.body[pair.i] < particles.body[pair.j] ? pair : Pair{pair.j, pair.i};
}

[[gnu::flatten]] Vec2 separation_of(const StepPlan& plan, const Pair& pair) {
  const auto& place = plan.particles.place;
  return in_plane(plan.box.nearest_image(place[pair.j].position - place[pair.i].position));
}

Mover mover_in(const Particles& particles, Index slot, const Vec2& centre) {
  return {centre, in_plane(particles.motion[slot].velocity), particles.spin[slot].velocity.z,
          particles.motion[slot].inverse_mass, particles.spin[slot].inverse_mass};
}

const ContactLaw& wall_law(const StepPlan& plan, Index slot, Index wall) {
  return plan.rule.laws.between(plan.particles.class_of(slot), plan.world.walls[wall].contact_class);
}

const Touch& deepest_of(std::span<const Touch> touches, Index wall) {
  return *std::max_element(touches.begin(), touches.end(), [&](const Touch& a, const Touch& b) {
    return std::pair(a.wall == wall, a.overlap) < std::pair(b.wall == wall, b.overlap);
  });
}

/// Adds a footing to the sums that it shares with round contacts.
void tally_footing(const StepPlan& plan, const FootingResult& result, double girth, ContactTally& sums) {
  if (plan.rule.sums_energy) sums.energy.add(result.footing.energy);
  if (result.report.loss != 0) sums.loss.add(result.report.loss);
  sums.deepest = std::max(sums.deepest, result.report.overlap);
  if (result.report.overlap > 0.999 * sums.deepest_share * girth)
    sums.deepest_share = std::max(sums.deepest_share, result.report.overlap / girth);
  sums.strongest = std::max(sums.strongest, result.report.force);
}

/// What is stored in a body's touches of the walls that are still there.
double energy_with_walls(const StepPlan& plan, Index slot, std::span<const Touch> touches) {
  double energy = 0;
  for (const Touch& touch : touches) {
    if (plan.walls[touch.wall].exists) energy += wall_law(plan, slot, touch.wall).stiffness * touch.energy;
  }
  return energy;
}

WallSpot spot_on(Index wall, const Place& place, const Vec2& point, const Vec2& normal) {
  return {wall, place.position + in_space(point), in_space(normal), place.radius};
}

/// Books a belt's power, and samples a footing on a gauged wall.
[[gnu::noinline]] void tally_active_wall(const StepPlan& plan, Index slot, const FootingResult& result,
                                         std::span<const Opponent> opponents, StepTally& tally) {
  const Index wall = result.footing.wall;
  const ContactReport& report = result.report;
  if (plan.world.walls[wall].belt) tally.walls[wall].belt_power.add(inner(result.wrench.force, result.belt));
  if (!plan.world.walls[wall].is_gauged() || !report.touching) return;
  const Opponent& opponent =
      *std::find_if(opponents.begin(), opponents.end(), [&](const Opponent& one) { return one.wall == wall; });
  const Mover body = mover_in(plan.particles, slot, {});
  const Vec2& normal = result.footing.normal;
  const Vec2 velocity = body.velocity_at(result.point) - opponent.mover.velocity_at(result.point) - result.belt;
  const double mobility =
      body.inverse_mass + body.inverse_inertia * squared(wedge(result.point, normal)) + opponent.mover.inverse_mass;
  const double approach = result.is_new ? std::max(inner(velocity, normal), 0.0) : 0;
  const bool slides = std::abs(result.friction) >= opponent.law->friction * report.force;
  spot_on(wall, plan.particles.place[slot], result.point, normal)
      .gauge(plan,
             {.normal_force = report.force,
              .friction = std::abs(result.friction),
              .impact_energy = squared(approach) / mobility / 2,
              .sliding_speed = slides ? std::abs(wedge(velocity, normal)) : 0},
             tally);
}

}  // namespace

void ShapeWorker::begin_pairs(Block& block) {
  block.respites.resize(block.end - block.first);
  const ContactList<Pair>& old = block.contacts.footings;
  if (footings_.layout() != old.layout()) footings_ = ContactList<Pair>(old.layout());
  footings_.clear();
  std::fill_n(heads_.begin(), block.end - block.first, none);
  next_.resize(old.size());
  for (auto k = static_cast<Index>(old.size()); k-- > 0;) next_[k] = std::exchange(heads_[old[k].i - block.first], k);
}

void ShapeWorker::take_old(const Pair& pair, const Block& block) {
  const ContactList<Pair>& old = block.contacts.footings;
  old_.clear();
  for (Index* link = &heads_[pair.i - block.first]; *link != none;) {
    if (old[*link].j != pair.j) {
      link = &next_[*link];
      continue;
    }
    old_.push_back(footing_at(old, *link));
    *link = next_[*link];
  }
}

bool ShapeWorker::push_pair(const StepPlan& plan, const Pair& pair, Block& block, Output& output) {
  const Particles& particles = plan.particles;
  const auto [a, b] = by_number(pair, particles);
  if (!plan.exclusions.empty() && plan.exclusions.has_pair(particles.body[a], particles.body[b], plan.time))
    return false;
  Figure second = figure_in(*plan.profiles, particles, b);
  second.centre = separation_of(plan, {a, b});
  manifold_.clear();
  const double gap = manifold_.add_pair(figure_in(*plan.profiles, particles, a), second);
  // The rest covers rounding.
  if (const double spare = 0.99 * gap - 1e-6 * second.reach; spare > 0)
    block.respites[pair.i - block.first].grant(particles.body[pair.i], particles.body[pair.j], plan.travel + spare);
  if (manifold_.is_through()) output.passings.push_back({particles.body[a], particles.body[b], false});
  if (manifold_.touches().empty()) return false;

  if (plan.has_welds && plan.world.rules.between(particles.class_of(a), particles.class_of(b)).sticks) {
    const Touch& touch = deepest_of(manifold_.touches(), none);
    const Vec2 half = (touch.overlap / 2) * touch.normal;
    weld_pair(pair, {in_space(touch.point + half), in_space(touch.point - half - second.centre)}, block.contacts);
    ++output.tally.counts.pairs_begun;
    return true;
  }
  take_old(pair, block);
  apply_to_pair(plan, pair, output);
  ++output.tally.counts.pairs;
  if (old_.empty()) ++output.tally.counts.pairs_begun;
  return false;
}

void ShapeWorker::end_pairs(const StepPlan& plan, Block& block, Output& output) {
  manifold_.clear();
  for (Index slot = block.first; slot < block.end; ++slot) {
    while (heads_[slot - block.first] != none) {
      const Pair parted = block.contacts.footings[heads_[slot - block.first]];
      take_old(parted, block);
      apply_to_pair(plan, parted, output);
    }
  }
  std::swap(footings_, block.contacts.footings);
}

[[gnu::flatten]] void ShapeWorker::apply_to_pair(const StepPlan& plan, const Pair& pair, Output& output) {
  Particles& particles = plan.particles;
  const auto [a, b] = by_number(pair, particles);
  const Vec2 apart = separation_of(plan, {a, b});
  Mover second = mover_in(particles, b, apart);
  if (plan.box_step.moves)
    second.velocity =
        second.velocity + in_plane(plan.box.flow.over(offset_of_image(particles, {a, b}, in_space(apart))));
  const Opponent opponent{second, &plan.rule.laws.between(particles.class_of(a), particles.class_of(b))};
  const double girth =
      std::min(figure_in(*plan.profiles, particles, a).girth(), figure_in(*plan.profiles, particles, b).girth());
  Wrench total;
  for (const FootingResult& result :
       law_.resolve(manifold_.touches(), mover_in(particles, a, {}), {&opponent, 1}, old_, plan.last_step())) {
    total = {total.force + result.wrench.force, total.on_first + result.wrench.on_first,
             total.on_second + result.wrench.on_second};
    tally_footing(plan, result, girth, output.tally.contacts);
    if (result.report.touching) add_footing(footings_, pair, result.footing);
    if (plan.is_watched) {
      output.samples.push_back({{a, b},
                                false,
                                result.report,
                                {},
                                {{in_space(result.point), in_space(result.point - apart)}},
                                result.friction});
    }
  }
  if (manifold_.touches().empty()) return;
  if (plan.has_pressure) output.tally.contacts.virial.add(-inner(total.force, apart));
  if (output.tally.box.is_open()) tally_in_box(plan, {a, b}, in_space(apart), -in_space(total.force), output.tally.box);
  const auto push = [&](Index slot, const Vec2& force, double torque) {
    if (output.claim.covers(slot)) {
      particles.add_force(slot, {in_space(force)});
      particles.add_torque(slot, {{0, 0, torque}});
      return;
    }
    make_room(output.held, output.held_count + 1);
    output.held[output.held_count++] = {in_space(force), {0, 0, torque}, slot};
  };
  push(a, total.force, total.on_first);
  push(b, -total.force, total.on_second);
}

void ShapeWorker::meet_walls(const StepPlan& plan, const Block& block, std::size_t first, std::size_t end,
                             bool WallNow::* counts) {
  const Profiles& profiles = *plan.profiles;
  const Index slot = block.inner_walls[first].i;
  const Figure body = figure_in(profiles, plan.particles, slot);
  const Vec& position = plan.particles.place[slot].position;
  const auto is_passed = [&](Index wall) {
    return !(plan.walls[wall].*counts) ||
           (!plan.exclusions.empty() && plan.exclusions.has_wall(plan.particles.body[slot], wall, plan.time));
  };
  manifold_.clear();
  sides_.clear();
  for (std::size_t k = first; k < end; ++k) {
    const Index index = block.inner_walls[k].j;
    if (is_passed(index)) continue;
    const RigidWall& wall = plan.world.walls[index];
    const Pose& pose = plan.walls[index].pose;
    if (!wall.is_faceted()) manifold_.add_primitive(body, position, wall, index, pose);
    for (Index at = k > 0 ? block.inner_walls[k - 1].facets_end : 0; at < block.inner_walls[k].facets_end; ++at) {
      // The lists look farther, and how far must have no effect.
      if (squared((*wall.facets)[block.facets[at]].offset_to(pose.at_rest(position))) < squared(body.reach))
        profiles.list_sides(index, block.facets[at], sides_);
    }
  }
  std::erase_if(sides_, [&](Index side) { return is_passed(profiles.wall_sides()[side].wall); });
  manifold_.add_polylines(body, position, profiles, sides_, [&](Index wall) { return plan.walls[wall].pose; });
  if (end - first > 1) manifold_.drop_covered();
}

std::span<const Touch> ShapeWorker::weld_sticky(const StepPlan& plan, Index slot, Block& block, StepTally& tally) {
  loose_.clear();
  for (const Touch& touch : manifold_.touches()) {
    const std::vector<WallWeld>& welds = block.contacts.wall_welds.keys();
    const auto is_its_weld = [&](const WallWeld& weld) { return weld.i == slot && weld.j == touch.wall; };
    if (std::any_of(welds.begin(), welds.end(), is_its_weld)) continue;
    if (!plan.world.rules.between(plan.particles.class_of(slot), plan.world.walls[touch.wall].contact_class).sticks) {
      loose_.push_back(touch);
      continue;
    }
    const Touch& deepest = deepest_of(manifold_.touches(), touch.wall);
    const Vec2 half = (deepest.overlap / 2) * deepest.normal;
    weld_to_wall(plan, {slot, touch.wall}, in_space(deepest.point + half), in_space(deepest.point - half),
                 block.contacts);
    ++tally.counts.wall_contacts_begun;
  }
  return loose_;
}

void ShapeWorker::apply_to_walls(const StepPlan& plan, Index slot, std::span<const Touch> touches, Output& output) {
  Particles& particles = plan.particles;
  const Vec& position = particles.place[slot].position;
  opponents_.clear();
  const Place& place = particles.place[slot];
  const std::function belt = [&plan, &place](Index wall, const Vec2& point, const Vec2& normal) {
    return in_plane(spot_on(wall, place, point, normal).belt_velocity(plan));
  };
  const auto include = [&](Index wall) {
    if (std::any_of(opponents_.begin(), opponents_.end(), [&](const Opponent& one) { return one.wall == wall; }))
      return;
    const Pose& midway = plan.walls[wall].midway;
    const Vec velocity = midway.velocity_at(position - plan.last_step() / 2 * particles.motion[slot].velocity);
    opponents_.push_back({{{}, in_plane(velocity), midway.spin.z}, &wall_law(plan, slot, wall), wall});
    const RigidWall& rigid = plan.world.walls[wall];
    if (rigid.motion.load.acts()) opponents_.back().mover.inverse_mass = 1 / rigid.motion.load.mass;
    if (rigid.belt) opponents_.back().belt = &belt;
  };
  for (const Touch& touch : touches) include(touch.wall);
  StepTally& tally = output.tally;
  tally.counts.wall_contacts += opponents_.size();
  for (const Footing& footing : old_) include(footing.wall);

  const auto results = law_.resolve(touches, mover_in(particles, slot, {}), opponents_, old_, plan.last_step());
  for (const Opponent& opponent : opponents_) {
    const auto goes_on = [&](const FootingResult& one) { return one.footing.wall == opponent.wall && !one.is_new; };
    if (std::none_of(results.begin(), results.end(), goes_on) &&
        std::none_of(old_.begin(), old_.end(), [&](const Footing& one) { return one.wall == opponent.wall; }))
      ++tally.counts.wall_contacts_begun;
  }
  for (const FootingResult& result : results) {
    const Index wall = result.footing.wall;
    const Vec force = particles.grids.rounded(in_space(result.wrench.force));
    const Vec torque = particles.grids.rounded_torque({0, 0, result.wrench.on_first});
    particles.add_force(slot, {force});
    particles.add_torque(slot, {torque});
    tally_wall(plan, wall, position, force, torque, tally);
    tally_footing(plan, result, figure_in(*plan.profiles, particles, slot).girth(), tally.contacts);
    if (result.report.touching) add_footing(wall_footings_, {{slot, wall}}, result.footing);
    if (plan.has_active_walls) tally_active_wall(plan, slot, result, opponents_, tally);
    if (!plan.is_watched) continue;
    const Vec point = in_space(result.point);
    output.samples.push_back({{slot, wall},
                              true,
                              result.report,
                              plan.walls[wall].midway.velocity_at(position + point) + in_space(result.belt),
                              Arms{point},
                              result.friction});
  }
}

void ShapeWorker::push_off_walls(const StepPlan& plan, Block& block, Output& output) {
  const ContactList<WallFooting>& old = block.contacts.wall_footings;
  if (wall_footings_.layout() != old.layout()) wall_footings_ = ContactList<WallFooting>(old.layout());
  wall_footings_.clear();

  // The old footings and the neighbours are both in order of slot, so one walk pairs them up.
  std::size_t next = 0;
  const auto follow = [&](Index slot, std::span<const Touch> touches) {
    old_.clear();
    for (; next < old.size() && old[next].i == slot; ++next) old_.push_back(footing_at(old, next));
    // Sorting the bodies puts them in order of wall, and that must have no effect.
    for (auto footing = old_.begin(); footing != old_.end(); ++footing) {
      const auto is_before = [](const Footing& a, const Footing& b) { return a.wall < b.wall; };
      std::rotate(std::upper_bound(old_.begin(), footing, *footing, is_before), footing, footing + 1);
    }
    if (!old_.empty() || !touches.empty()) apply_to_walls(plan, slot, touches, output);
  };
  const std::vector<WallNeighbour>& near = block.inner_walls;
  for (std::size_t first = 0, end = 0; first < near.size(); first = end) {
    const Index slot = near[first].i;
    while (end < near.size() && near[end].i == slot) ++end;
    if (!plan.is_shape(slot)) continue;
    while (next < old.size() && old[next].i < slot) follow(old[next].i, {});
    double before = 0;
    if (plan.loses_a_wall) {
      meet_walls(plan, block, first, end, &WallNow::existed);
      before = energy_with_walls(plan, slot, manifold_.touches());
    }
    meet_walls(plan, block, first, end);
    if (plan.loses_a_wall) output.tally.uncovered.add(energy_with_walls(plan, slot, manifold_.touches()) - before);
    if (manifold_.is_through()) {
      const Index wall = manifold_.touches().empty() ? near[first].j : deepest_of(manifold_.touches(), none).wall;
      output.passings.push_back({plan.particles.body[slot], wall, true});
    }
    follow(slot, plan.has_welds ? weld_sticky(plan, slot, block, output.tally) : manifold_.touches());
  }
  while (next < old.size()) follow(old[next].i, {});
  std::swap(wall_footings_, block.contacts.wall_footings);
}

}  // namespace carom::soft
