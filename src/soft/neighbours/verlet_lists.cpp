#include "soft/neighbours/verlet_lists.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace carom::soft {
namespace {

/// The share of a skin that is used; the rest covers rounding.
constexpr double usable = 0.99;

/// Speeds seldom rise by more than this factor in a step.
constexpr double speeding = 1.05;

// What things cost, in tests of one pair.
constexpr double cost_of_rebuild = 3000;
constexpr double cost_of_sorting_body = 40;
constexpr double cost_of_look = 10;  ///< of a body into a grid
constexpr double cost_of_wall = 12;
constexpr double cost_of_facet = 12;
constexpr double cost_of_unfolding_sphere = 8;
constexpr double cost_of_near_spheres = 5;

}  // namespace

VerletLists::VerletLists(const World& world, const ThreadTeam& team, double range, const Communicator& comm)
    : comm_(comm),
      range_(range),
      is_gauged_(!world.deformation.moves() && world.box.shift == 0),
      skins_(world),
      searches_(team.size()) {
  if (world.box.shift != 0 || world.deformation.rates.shear != 0) widest_pair_ = Grains(world).shortest_side() / 2;
  for (Index body = 0; body < world.size(); ++body) any_fixed_ = any_fixed_ || world.fixed(body);
}

bool VerletLists::hold_at(double time, double stride, double step) {
  const double swept = sweep_speed_ * std::abs(time - std::exchange(time_, time));
  step_ = step;
  closing_ = 2 * (stride + last_sweep_) + sweep_speed_ * step + last_slide_;
  swept_ += swept;
  travel_ += swept / 2;
  return 2 * travel_ <= usable * inner_skin_;
}

std::optional<Sieve> VerletLists::sieve_for_step(const Subject& of) {
  const bool is_due = 2 * travel_ + speeding * closing_ > usable * inner_skin_;
  if (!is_due || !begin_inner(of)) return std::nullopt;
  return sieve(of);
}

bool VerletLists::begin_inner(const Subject& of) {
  if (swept_ == infinity) return false;
  if (sifts_ > 0) count_costs(of.blocks);
  if (is_worth_evening_out()) return false;
  const double wanted = skins_.inner_after(inner_skin_, closing_, costs_);
  const auto spare = [&] { return usable * skins_.outer() - swept_ - 2 * drift_; };
  if (is_gauged_ && spare() < wanted && drift_ < DriftGauge::range * skins_.outer()) drift_ = measure_drift(of);
  if (!(spare() >= wanted / 2)) return false;
  inner_skin_ = std::min(wanted, spare());
  travel_ = 0;
  ++sifts_;
  return true;
}

double VerletLists::ghost_margin(double opening) const { return range_ + std::max(skins_.outer(), opening / usable); }

double VerletLists::measure_drift(const Subject& of) const {
  std::vector<double> farthest(of.team.size());
  of.team.run([&](int member) {
    for (const Slab::Run& run : of.partition.of(member).runs) {
      const double drift = gauge_.farthest(of.particles, of.blocks[run.first].first, of.blocks[run.end - 1].end);
      farthest[member] = std::max(farthest[member], drift);
    }
  });
  return comm_.most(*std::max_element(farthest.begin(), farthest.end()));
}

void VerletLists::count_costs(const std::vector<Block>& blocks) {
  costs_.sorting = cost_of_rebuild + cost_of_looks_ + cost_of_sorting_body * static_cast<double>(gauge_.size());
  costs_.sifting = costs_.checking = 0;
  double stepping = 0;
  for (const Block& block : blocks) {
    const auto count = [](const auto& list) { return static_cast<double>(list.size()); };
    const double near_walls = std::max(count(block.inner_walls) - count(block.contacts.walls), 0.0);
    costs_.sorting += static_cast<double>(6 + block.contacts.pairs.width()) *
                          (count(block.contacts.pairs) + count(block.contacts.spheres)) +
                      static_cast<double>(6 + block.contacts.welds.width()) * count(block.contacts.welds);
    costs_.sifting += cost_of_wall * (1 + count(block.outer_walls)) + cost_of_facet * count(block.facets) +
                      count(block.outer) + cost_of_unfolding_sphere * static_cast<double>(block.sphere_tests);
    costs_.checking +=
        cost_of_wall * near_walls + count(block.inner) + cost_of_near_spheres * count(block.near_spheres);
    stepping += static_cast<double>(block.cost_of_step());
  }
  double busiest = stepping;
  comm_.combine({&costs_.sorting, &costs_.sifting, &costs_.checking, &stepping}, {&busiest});
  unevenness_ = std::max(busiest - Domains::fair_enough * stepping / comm_.count(), 0.0);
}

void VerletLists::sort(const Subject& of) {
  if (sifts_ > 0) skins_.renew_outer(costs_, sifts_, swept_ < infinity && !is_worth_evening_out());
  // A pair is only listed by its nearest row of images, and the next has slid along.
  if (widest_pair_ > 0) skins_.limit_outer(of.box.period.y / 2 - widest_pair_ - range_);
  grid_ = SortedGrid(of.box, outer_reach(), of.particles, of.team);
  sorted_count_ = of.particles.size();
  lead_ = sorted_count_ > Block::size ? grid_.usual_lead(of.particles) : 0;
  // Newcomers are searched one by one, which at about this many costs as much as sorting them in.
  most_newcomers_ = of.world.pours.empty() ? 0 : static_cast<Index>(64 + 8 * std::sqrt(comm_.sum(sorted_count_)));
  newcomers_ = 0;
}

void VerletLists::list_ghost_pairs(const Subject& of, const Ghosts& ghosts, const Space& space) {
  const ThreadTeam& team = of.team;
  const Particles& particles = of.particles;
  std::vector<std::span<const Pair>> found(team.size());
  team.run([&](int member) {
    const auto [first, end] = team.part_of(ghosts.end() - ghosts.first(), member);
    found[member] =
        searches_[member].find_ghost_pairs(grid_, space, outer_reach(), ghosts.first() + first, ghosts.first() + end);
  });
  const auto for_each_pair = [&](const auto& visit) {
    for (const std::span<const Pair> pairs : found) {
      for (const Pair& pair : pairs) {
        const bool can_move = particles.motion[pair.i].inverse_mass + particles.motion[pair.j].inverse_mass > 0;
        if (can_move && ghosts.has_pair(particles, pair.i, pair.j)) visit(pair);
      }
    }
  };
  // Left to grow by itself, every list near a border would double.
  for (Block& block : of.blocks) block.ghost_pairs = 0;
  for_each_pair([&](const Pair& pair) { ++of.blocks[pair.i / Block::size].ghost_pairs; });
  for (Block& block : of.blocks) block.outer.reserve_more(block.ghost_pairs);
  for_each_pair([&](const Pair& pair) { of.blocks[pair.i / Block::size].outer.push_back(pair); });
}

void VerletLists::rebuild(const Subject& of, const Ghosts& ghosts) {
  const World& world = of.world;
  const Particles& particles = of.particles;
  const double reach = outer_reach();
  gauge_.reset(of.box, skins_.outer(), particles.size());
  const Space space(particles, of.box);
  const WallBroadPhase broad_phase(world, particles, time_, of.slides);
  const bool has_walls_or_sinks = !world.walls.empty() || !world.sinks.empty();
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> tested = 0;
  std::atomic<std::size_t> looks = 0;
  of.team.run([&](int member) {
    for (std::size_t index = next++; index < of.blocks.size(); index = next++) {
      Block& block = of.blocks[index];
      const PairSearch::Yield yield = searches_[member].find_pairs(grid_, space, reach, any_fixed_, block);
      tested += yield.tested;
      looks += yield.looks;
      block.near_probes.room = 0;
      block.outer_walls.clear();
      block.near_sinks.clear();
      for (Index slot = block.first; slot < block.end; ++slot) {
        if (has_walls_or_sinks) broad_phase.list_outer(slot, reach, step_, block);
        gauge_.mark(slot, particles.place[slot].position);
      }
    }
  });
  if (comm_.is_divided()) list_ghost_pairs(of, ghosts, space);
  costs_.searching = static_cast<double>(tested);
  cost_of_looks_ = cost_of_look * static_cast<double>(looks);
  sweep_speed_ = broad_phase.sweep_speed(reach);
  comm_.combine({&costs_.searching}, {&sweep_speed_});
  swept_ = drift_ = waste_ = unevenness_ = 0;
  sifts_ = 0;
  if (world.pours.empty()) grid_ = {};
}

void VerletLists::sift(const Subject& of) {
  const Space space(of.particles, of.box);
  const Sieve fine = sieve(of);
  of.team.run([&](int member) {
    const auto [first, end] = of.team.part_of(of.blocks.size(), member);
    for (std::size_t index = first; index < end; ++index) searches_[member].sift(space, fine, of.blocks[index]);
  });
}

void VerletLists::add(const Subject& of, const Ghosts& ghosts, Index newcomer) {
  if (++newcomers_ >= most_newcomers_) travel_ = swept_ = infinity;
  if (newcomer == none) return;
  const Particles& particles = of.particles;
  const Place& place = particles.place[newcomer];

  // It is listed as if it had been here before the others drifted.
  const auto list_if_near = [&](Index slot) {
    const Place& other = particles.place[slot];
    const double reach = place.radius + other.radius + outer_reach() + drift_;
    if (!(squared(of.box.nearest_image(other.position - place.position)) < reach * reach)) return;
    if (!ghosts.has_pair(particles, slot, newcomer)) return;
    const Pair pair{std::min(slot, newcomer), std::max(slot, newcomer)};
    Block& block = of.blocks[pair.i / Block::size];
    block.outer.push_back(pair);
    block.inner.push_back(pair);
    block.is_unfolded = false;
  };
  for_each_near(place.position, place.radius, list_if_near);
  if (newcomer >= particles.size()) return;  // a ghost
  for (Index ghost = ghosts.first(); ghost < ghosts.end(); ++ghost) list_if_near(ghost);
  gauge_.mark_next(place.position);

  Block& block = of.blocks.back();
  block.near_probes.room = 0;
  const Sieve fine = sieve(of);
  const std::size_t listed = block.outer_walls.size();
  fine.broad_phase.list_outer(newcomer, outer_reach(), step_, block);
  for (std::size_t k = listed; k < block.outer_walls.size(); ++k)
    fine.broad_phase.list_inner(block.outer_walls[k], fine.skin, block);
}

}  // namespace carom::soft
