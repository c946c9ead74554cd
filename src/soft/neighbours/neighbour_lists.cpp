#include "soft/neighbours/neighbour_lists.hpp"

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
constexpr double cost_of_wall = 12;
constexpr double cost_of_facet = 12;

}  // namespace

NeighbourLists::NeighbourLists(const World& world, const ThreadTeam& team, const HistoryLayouts& layouts,
                               const Communicator& comm)
    : comm_(comm),
      layouts_(layouts),
      skins_(world),
      partition_(team),
      searches_(team.size()),
      domains_(world.box),
      ghosts_(comm, world) {
  for (Index body = 0; body < world.size(); ++body) any_fixed_ = any_fixed_ || world.fixed(body);
}

void NeighbourLists::prepare(const World& world, const ThreadTeam& team, Particles& particles, double time,
                             double stride, double step) {
  const double swept = sweep_speed_ * std::abs(time - std::exchange(time_, time));
  step_ = step;
  closing_ = 2 * stride + sweep_speed_ * step;
  swept_ += swept;
  travel_ += swept / 2;
  if (2 * travel_ <= usable * inner_skin_) return;

  if (!choose_inner_skin(team, particles)) {
    rebuild(world, team, particles);
    choose_inner_skin(team, particles);
  }
  sift(world, team, particles);
}

std::optional<Sieve> NeighbourLists::sieve_for_step(const World& world, const ThreadTeam& team,
                                                    const Particles& particles) {
  const bool is_due = 2 * travel_ + speeding * closing_ > usable * inner_skin_;
  if (!is_due || !choose_inner_skin(team, particles)) return std::nullopt;
  return Sieve{{world, particles, time_}, inner_skin_};
}

/// Begins a new inner list, unless the outer one has too little skin left for it.
bool NeighbourLists::choose_inner_skin(const ThreadTeam& team, const Particles& particles) {
  if (swept_ == infinity) return false;
  if (sifts_ > 0) count_costs();
  if (is_worth_evening_out()) return false;
  const double wanted = skins_.inner_after(inner_skin_, closing_, costs_);
  const auto spare = [&] { return usable * skins_.outer() - swept_ - 2 * drift_; };
  if (spare() < wanted && drift_ < DriftGauge::range * skins_.outer()) drift_ = measure_drift(team, particles);
  if (!(spare() >= wanted / 2)) return false;
  inner_skin_ = std::min(wanted, spare());
  travel_ = 0;
  ++sifts_;
  return true;
}

double NeighbourLists::measure_drift(const ThreadTeam& team, const Particles& particles) const {
  std::vector<double> farthest(team.size());
  team.run([&](int member) {
    for (const Slab::Run& run : partition_.of(member).runs) {
      const double drift = gauge_.farthest(particles, blocks_[run.first].first, blocks_[run.end - 1].end);
      farthest[member] = std::max(farthest[member], drift);
    }
  });
  return comm_.most(*std::max_element(farthest.begin(), farthest.end()));
}

void NeighbourLists::count_costs() {
  costs_.sorting = cost_of_rebuild + cost_of_sorting_body * static_cast<double>(gauge_.size());
  costs_.sifting = costs_.checking = 0;
  double stepping = 0;
  for (const Block& block : blocks_) {
    const auto count = [](const auto& list) { return static_cast<double>(list.size()); };
    const double near_walls = std::max(count(block.inner_walls) - count(block.contacts.walls), 0.0);
    costs_.sorting += static_cast<double>(6 + layouts_.pairs.width()) * count(block.contacts.pairs);
    costs_.sifting +=
        cost_of_wall * (1 + count(block.outer_walls)) + cost_of_facet * count(block.facets) + count(block.outer);
    costs_.checking += cost_of_wall * near_walls + count(block.inner);
    stepping += static_cast<double>(block.cost_of_step());
  }
  double busiest = stepping;
  comm_.combine({&costs_.sorting, &costs_.sifting, &costs_.checking, &stepping}, {&busiest});
  unevenness_ = std::max(busiest - Domains::fair_enough * stepping / comm_.count(), 0.0);
}

SavedContacts NeighbourLists::remember(const Particles& particles) {
  closing_remembered_ = closing_;
  SavedContacts saved{{}, particles.body};
  for (const Block& block : blocks_) saved.contacts.push_back(block.contacts);
  return saved;
}

void NeighbourLists::adopt(SavedContacts saved, const Particles& particles) {
  refile(std::move(saved), particles, layouts_, blocks_);
  travel_ = infinity;
}

void NeighbourLists::recall(SavedContacts saved, const Particles& particles) {
  drift_ += last_travel_;  // the way back
  closing_remembered_.reset();

  if (saved.body != particles.body) {
    adopt(std::move(saved), particles);
    return;
  }
  for (std::size_t i = 0; i < blocks_.size(); ++i) blocks_[i].contacts = std::move(saved.contacts[i]);
  travel_ = infinity;
}

void NeighbourLists::make_blocks(Index slots) {
  const std::size_t count = (slots + Block::size - 1) / Block::size;
  const std::size_t whole = std::min(count, blocks_.size());
  blocks_.resize(count, {.contacts = BlockContacts(layouts_)});
  for (auto i = static_cast<Index>(whole > 0 ? whole - 1 : 0); i < count; ++i) {
    blocks_[i].first = i * Block::size;
    blocks_[i].end = std::min(blocks_[i].first + Block::size, slots);
  }
}

/// Sends each body to its rank, sorts the bodies, and brings their ghosts and contacts.
void NeighbourLists::sort_bodies(const World& world, const ThreadTeam& team, Particles& particles) {
  const bool migrates = comm_.is_divided() && !closing_remembered_;
  if (migrates) domains_.balance(comm_, particles, blocks_);
  SavedContacts saved{{}, particles.body};
  for (Block& block : blocks_) saved.contacts.push_back(std::move(block.contacts));
  if (migrates) migrate_contacts(comm_, domains_, particles, layouts_, saved);
  ghosts_.banish(particles);
  if (migrates) migrate_bodies(comm_, domains_, world, team, particles);
  if (!world.sinks.empty()) particles.close_gaps(team);

  grid_ = SortedGrid(world.box, skins_.outer(), particles, team);
  sorted_count_ = particles.size();
  lead_ = particles.size() > Block::size ? grid_.usual_lead(particles) : 0;
  make_blocks(particles.size());
  // Newcomers are searched one by one, which at about this many costs as much as sorting them in.
  most_newcomers_ = world.pours.empty() ? 0 : static_cast<Index>(64 + 8 * std::sqrt(comm_.sum(sorted_count_)));
  newcomers_ = 0;
  if (comm_.is_divided()) {
    // The bodies of a contact have parted for a step since they touched, or for two if it is to be recalled.
    const double parted = (closing_ + closing_remembered_.value_or(0)) / usable;
    ghosts_.summon(world, domains_, particles, std::max(skins_.outer(), parted), most_newcomers_);
    ghosts_.mark_lent(blocks_);
  }
  partition_.line_up(blocks_, particles, grid_.class_ends(), world.dimensions - 1);
  refile(std::move(saved), particles, layouts_, blocks_);
}

void NeighbourLists::list_ghost_pairs(const ThreadTeam& team, const Particles& particles, const Space& space) {
  std::vector<std::span<const Pair>> found(team.size());
  team.run([&](int member) {
    const auto [first, end] = team.part_of(ghosts_.end() - ghosts_.first(), member);
    found[member] = searches_[member].find_ghost_pairs(grid_, space, skins_.outer(), ghosts_.first() + first,
                                                       ghosts_.first() + end);
  });
  const auto for_each_pair = [&](const auto& visit) {
    for (const std::span<const Pair> pairs : found) {
      for (const Pair& pair : pairs) {
        const bool can_move = particles.motion[pair.i].inverse_mass + particles.motion[pair.j].inverse_mass > 0;
        if (can_move && ghosts_.has_pair(particles, pair.i, pair.j)) visit(pair);
      }
    }
  };
  // Left to grow by itself, every list near a border would double.
  std::vector<std::size_t> more(blocks_.size());
  for_each_pair([&](const Pair& pair) { ++more[pair.i / Block::size]; });
  for (std::size_t index = 0; index < blocks_.size(); ++index) blocks_[index].outer.reserve_more(more[index]);
  for_each_pair([&](const Pair& pair) { blocks_[pair.i / Block::size].outer.push_back(pair); });
}

void NeighbourLists::rebuild(const World& world, const ThreadTeam& team, Particles& particles) {
  if (sifts_ > 0) skins_.renew_outer(costs_, sifts_, swept_ < infinity && !is_worth_evening_out());
  const double skin = skins_.outer();
  sort_bodies(world, team, particles);

  gauge_.reset(world.box, skin, particles.size());
  const Space space(particles, world.box);
  const WallBroadPhase broad_phase(world, particles, time_);
  const bool has_walls_or_sinks = !world.walls.empty() || !world.sinks.empty();
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> tested = 0;
  team.run([&](int member) {
    for (std::size_t index = next++; index < blocks_.size(); index = next++) {
      Block& block = blocks_[index];
      tested += searches_[member].find_pairs(grid_, space, skin, any_fixed_, block);
      block.outer_walls.clear();
      block.near_sinks.clear();
      for (Index slot = block.first; slot < block.end; ++slot) {
        if (has_walls_or_sinks) broad_phase.list_outer(slot, skin, step_, block);
        gauge_.mark(slot, particles.place[slot].position);
      }
    }
  });
  if (comm_.is_divided()) list_ghost_pairs(team, particles, space);
  costs_.searching = static_cast<double>(tested);
  sweep_speed_ = broad_phase.sweep_speed(skin);
  comm_.combine({&costs_.searching}, {&sweep_speed_});
  swept_ = drift_ = waste_ = unevenness_ = 0;
  sifts_ = 0;
  if (world.pours.empty()) grid_ = {};
}

void NeighbourLists::sift(const World& world, const ThreadTeam& team, const Particles& particles) {
  const Space space(particles, world.box);
  const Sieve sieve{{world, particles, time_}, inner_skin_};
  team.run([&](int member) {
    const auto [first, end] = team.part_of(blocks_.size(), member);
    for (std::size_t index = first; index < end; ++index) searches_[member].sift(space, sieve, blocks_[index]);
  });
  partition_.divide(team, blocks_);
}

}  // namespace carom::soft
