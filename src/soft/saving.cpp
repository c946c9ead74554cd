#include "world/saving.hpp"

#include <algorithm>
#include <numeric>

#include "base/limits.hpp"
#include "soft/step/stepper.hpp"

// What the soft solver keeps in a checkpoint. It is all by the numbers of bodies: slots and lists have no effect on the
// motion, so they are made afresh.

namespace carom::soft {
namespace {

void transfer_key(Archive& archive, Pair& pair, bool /*has_clumps*/) { archive(pair.i, pair.j); }

void transfer_key(Archive& archive, SpherePair& pair, bool /*has_clumps*/) {
  Index sphere_i = pair.sphere_i;
  Index sphere_j = pair.sphere_j;
  archive(pair.i, pair.j, sphere_i, sphere_j);
  archive.require(std::max(sphere_i, sphere_j) < limits::clump_spheres);
  pair.sphere_i = static_cast<std::uint16_t>(sphere_i);
  pair.sphere_j = static_cast<std::uint16_t>(sphere_j);
}

void transfer_key(Archive& archive, WallContact& contact, bool has_clumps) {
  archive(contact.i, contact.j);
  archive.finite(contact.normal, contact.overlap, contact.weight);
  if (has_clumps) archive(contact.sphere);
}

void transfer_key(Archive& archive, WallWeld& weld, bool /*has_clumps*/) {
  archive(weld.i, weld.j);
  archive.finite(weld.anchor);
}

template <class Key>
void transfer_history(Archive& archive, ContactList<Key>& contacts, std::size_t k) {
  for (std::size_t column = 0; column < contacts.width(); ++column) archive.finite(contacts.at(k, column));
}

void transfer_width(Archive& archive, std::size_t width) {
  auto stated = static_cast<std::uint8_t>(width);
  archive(stated);
  archive.require(stated == width);
}

/// Contacts go in and out in lists of so many, each of which is freed in its turn.
constexpr std::size_t most_listed = 4096;

/// Rank 0 writes those of one rank after another, and asks for a list at a time.
template <class Key>
void write_contacts(Archive& archive, const Communicator& comm, const std::vector<Block>& blocks,
                    ContactList<Key> BlockContacts::* list, const HistoryLayout& layout, const Particles& particles) {
  // Numbered over all ranks, the first contact of each block.
  std::vector<std::size_t> starts{0};
  for (const Block& block : blocks) starts.push_back(starts.back() + (block.contacts.*list).size());
  const std::vector<std::size_t> counts = comm.share(std::vector{starts.back()});
  const std::size_t earlier = std::accumulate(counts.begin(), counts.begin() + comm.rank(), std::size_t{0});
  for (std::size_t& start : starts) start += earlier;

  ContactList<Key> listed(layout);
  const auto fetch = [&](std::size_t first) {
    Bytes bytes;
    auto next = std::upper_bound(starts.begin(), starts.end(), std::max(first, earlier));
    for (std::size_t k = std::max(first, earlier); k < std::min(first + most_listed, starts.back()); ++k) {
      while (*next <= k) ++next;
      pack_contact(bytes, blocks[next - starts.begin() - 1].contacts.*list, k - *(next - 1), particles.body);
    }
    bytes = comm.gather(std::move(bytes));
    listed.clear();
    for (Unpacker from(bytes); !from.is_done();) unpack_contact(from, from.take<Key>(), listed);
  };

  transfer_width(archive, layout.width());
  archive.rows(archive.count(std::accumulate(counts.begin(), counts.end(), std::size_t{0}), 1), [&](std::size_t k) {
    if (k % most_listed == 0) fetch(k);
    if (!comm.leads()) return;
    Key key = listed[k % most_listed];
    transfer_key(archive, key, particles.has_clumps());
    transfer_history(archive, listed, k % most_listed);
  });
}

/// Each rank keeps those that are its own, and each must be some rank's.
template <class Key, class Possible, class Own>
void read_contacts(Archive& archive, const Communicator& comm, bool has_clumps, std::vector<BlockContacts>& lists,
                   ContactList<Key> BlockContacts::* list, const HistoryLayouts& layouts, const Possible& is_possible,
                   const Own& is_own) {
  const std::size_t width = (BlockContacts(layouts).*list).width();
  transfer_width(archive, width);
  const std::size_t count = archive.count(0, sizeof(Pair) + 8 * width);
  double kept = 0;
  for (std::size_t left = count; left > 0;) {
    ContactList<Key>& contacts = lists.emplace_back(layouts).*list;
    contacts.reserve(std::min(left, most_listed));
    for (; left > 0 && contacts.size() < most_listed; --left) {
      Key key{};
      transfer_key(archive, key, has_clumps);
      archive.require(is_possible(key));
      contacts.add(key);
      transfer_history(archive, contacts, contacts.size() - 1);
      if (!is_own(key)) contacts.remove(contacts.size() - 1);
    }
    kept += static_cast<double>(contacts.size());
  }
  archive.require(comm.sum(kept) == static_cast<double>(count));
}

/// Version 1 has, in place of the followed share, the overlap at which a Hertz contact would last ten steps.
void complete_version_1(const World& world, Settings& settings) {
  double smallest_radius = infinity;
  for (Index body = 0; body < world.size(); ++body) smallest_radius = std::min(smallest_radius, world.radius(body));
  settings.longest_step =
      settings.step > settings.law_step ? settings.law_step : std::max(settings.step, 5 * settings.safe_step);
  settings.energy_at_hand = world.size() * settings.stiffness.value_or(1) * squared(settings.intended_overlap) / 2;
  settings.followed_force = 0;
  if (settings.followed_share < infinity) settings.followed_share /= 16 * smallest_radius;
}

}  // namespace

void transfer(Archive& archive, const World& world, Settings& settings) {
  archive(settings.stiffness, settings.step, settings.law_step, settings.safe_step, settings.contact_time);
  archive(settings.intended_overlap, settings.followed_share);
  archive.texts(settings.warnings);
  for (const double number : {settings.stiffness.value_or(1), settings.step, settings.law_step, settings.safe_step}) {
    archive.require(number > 0 && number < infinity);
  }
  if (archive.version() == 1) {
    complete_version_1(world, settings);
  } else {
    archive(settings.longest_step, settings.energy_at_hand, settings.steady_load, settings.followed_force);
  }
  archive.require(settings.followed_share > 0 && settings.followed_force >= 0);
  if (world.bond_rules.empty()) return;
  archive.finite(settings.bond_forces.strongest);
  archive(settings.bond_forces.faintest);
  archive.require(settings.bond_forces.faintest > 0);
}

void ContactLog::transfer(Archive& archive, const World& world) {
  std::vector<Event> open = lasting();
  std::vector<Event> all = open;
  all.insert(all.end(), ended_.begin(), ended_.end());
  std::vector<Vec> points = transfer_points(archive, all);
  archive.section({"EVNT", 1}, [&] {
    archive(time_, last_step_, started_);
    archive.list(open, event_bytes + 8, [&](Event& event) {
      carom::transfer(archive, world, event);
      archive(spell_of(event).time_to_part);
    });
    carom::transfer(archive, world, ended_);
  });
  if (!archive.is_reading()) return;
  restore_points(points, ended_);
  restore_points(points, open);
  for (const Event& event : open) spell_of(event).event = event;
}

void SourcesAndSinks::transfer(Archive& archive) {
  archive(mass_, mass_time_, mass_since_);
  for (Queue& queue : queues_) archive(queue.most_overdue);
}

void Springs::transfer(Archive& archive) {
  for (State& state : states_) archive.finite(state.rate_change);
}

void Joints::transfer(Archive& archive, const World& world) {
  for (std::size_t i = 0; i < states_.size(); ++i) {
    State& state = states_[i];
    archive(state.holds);
    archive.finite(state.energy, state.strain.damping, state.strain.twist_damping);
    if (world.joints[i].kind == JointKind::bead) archive.finite(state.strain.span);
  }
}

void Linkages::transfer(Archive& archive) {
  for (double& share : mobility_shares_) {
    archive(share);
    archive.require(share > 0 && share <= 1);
  }
}

void Stepper::transfer(Archive& archive) {
  archive(progress_.steps, progress_.touching, progress_.deepest_share, progress_.deepest);
  archive.finite(progress_.last_step, progress_.top_speed, progress_.top_spin);
  archive.require(progress_.last_step >= 0 && progress_.top_speed >= 0);
  for (WallNow& wall : progress_.walls) archive(wall.exists);
  progress_.springs.transfer(archive);
  sources_and_sinks_.transfer(archive);
  if (archive.version() > 1) {
    archive(progress_.top_kinetic, progress_.kinetic, progress_.pressed_for);
  } else {
    progress_.top_kinetic = progress_.ledger.energy_scale;
  }
  if (archive.version() < 3) return;
  progress_.joints.transfer(archive, *world_);
  archive.finite(progress_.loosest, progress_.weld_gap);
  archive.require(progress_.weld_gap >= 0);
  if (archive.version() < 4) return;
  if (archive.version() > 4) progress_.linkages.transfer(archive);
  bool has_moment = progress_.mass_moment.has_value();
  archive(has_moment);
  if (!has_moment) return;
  MassMoment moment = progress_.mass_moment.value_or(MassMoment{});
  archive(moment.sum);
  archive.finite(moment.unbooked);
  progress_.mass_moment = moment;
}

void Stepper::transfer_momenta(Archive& archive) {
  struct Row {
    Index body;
    Vec momentum;
  };
  std::vector<Vec> page;
  const auto fetch = [&](Index first) {
    std::vector<Row> own;
    for (Index body = first; body < std::min<std::size_t>(first + most_listed, world_->size()); ++body) {
      if (particles_.owns(body)) own.push_back({body, particles_.momentum[particles_.slot[body]].sum});
    }
    page.assign(most_listed, {});
    for (const Row& row : comm_.gather(std::move(own))) page[row.body - first] = row.momentum;
  };
  archive.require(archive.count(world_->size(), sizeof(Vec)) == world_->size());
  archive.rows(world_->size(), [&](std::size_t row) {
    const auto body = static_cast<Index>(row);
    if (!archive.is_reading() && row % most_listed == 0) fetch(body);
    Vec momentum = archive.is_reading() ? Vec{} : page[row % most_listed];
    archive.finite(momentum);
    if (archive.is_reading() && particles_.owns(body)) particles_.momentum[particles_.slot[body]] = {momentum};
  });
}

void Stepper::transfer_contacts(Archive& archive, double time, double step) {
  const HistoryLayouts& layouts = contacts_.layouts();
  if (!archive.is_reading()) {
    write_contacts(archive, comm_, contacts_.blocks(), &BlockContacts::pairs, layouts.pairs, particles_);
    write_contacts(archive, comm_, contacts_.blocks(), &BlockContacts::walls, layouts.walls, particles_);
    write_contacts(archive, comm_, contacts_.blocks(), &BlockContacts::welds, layouts.welds, particles_);
    write_contacts(archive, comm_, contacts_.blocks(), &BlockContacts::wall_welds, layouts.welds, particles_);
    if (world_->has_clumps)
      write_contacts(archive, comm_, contacts_.blocks(), &BlockContacts::spheres, layouts.pairs, particles_);
    if (!world_->has_outlines) return;
    write_contacts(archive, comm_, contacts_.blocks(), &BlockContacts::footings, layouts.footings, particles_);
    write_contacts(archive, comm_, contacts_.blocks(), &BlockContacts::wall_footings, layouts.footings, particles_);
    return;
  }

  const World& world = *world_;
  prepare_lists(time, step);
  const auto is_here = [&](Index body) { return body < world.size() && sources_and_sinks_.absentees().has(body); };
  const auto is_pair = [&](const Pair& pair) { return is_here(pair.i) && is_here(pair.j) && pair.i != pair.j; };
  const auto is_on_wall = [&](const Pair& pair) { return is_here(pair.i) && pair.j < world.walls.size(); };
  const auto has_both = [&](const Pair& pair) { return has_pair(pair); };
  const auto has_body = [&](const Pair& pair) { return particles_.owns(pair.i); };
  SavedContacts saved{{}, std::vector<Index>(world.size())};
  std::iota(saved.body.begin(), saved.body.end(), 0);
  // Shapes have footings, and round bodies contacts.
  const auto pair_if = [&](bool is_shaped) {
    return [&, is_shaped](const Pair& pair) {
      return is_pair(pair) && !(world.fixed(pair.i) && world.fixed(pair.j)) &&
             (!world.is_round(pair.i) || !world.is_round(pair.j)) == is_shaped;
    };
  };
  const auto on_wall_if = [&](bool is_shaped) {
    return [&, is_shaped](const Pair& pair) {
      return is_on_wall(pair) && (world.outline(pair.i) != nullptr) == is_shaped;
    };
  };
  const auto is_wall_contact = [&](const WallContact& contact) {
    return on_wall_if(false)(contact) && contact.sphere < sphere_count_of(world, contact.i);
  };
  const auto is_sphere_pair = [&](const SpherePair& pair) {
    return pair_if(true)(pair) && pair.sphere_i < sphere_count_of(world, pair.i) &&
           pair.sphere_j < sphere_count_of(world, pair.j);
  };
  read_contacts(archive, comm_, world.has_clumps, saved.contacts, &BlockContacts::pairs, layouts, pair_if(false),
                has_both);
  read_contacts(archive, comm_, world.has_clumps, saved.contacts, &BlockContacts::walls, layouts, is_wall_contact,
                has_body);
  if (archive.version() > 1) {
    const auto if_welds = [&](const auto& is_possible) {
      return [&](const Pair& pair) { return settings_.has_welds && is_possible(pair); };
    };
    read_contacts(archive, comm_, world.has_clumps, saved.contacts, &BlockContacts::welds, layouts, if_welds(is_pair),
                  has_both);
    read_contacts(archive, comm_, world.has_clumps, saved.contacts, &BlockContacts::wall_welds, layouts,
                  if_welds(is_on_wall), has_body);
  }
  if (world.has_clumps)
    read_contacts(archive, comm_, true, saved.contacts, &BlockContacts::spheres, layouts, is_sphere_pair, has_both);
  if (world.has_outlines) {
    read_contacts(archive, comm_, world.has_clumps, saved.contacts, &BlockContacts::footings, layouts, pair_if(true),
                  has_both);
    read_contacts(archive, comm_, world.has_clumps, saved.contacts, &BlockContacts::wall_footings, layouts,
                  on_wall_if(true), has_body);
  }
  adopt(std::move(saved));
}

}  // namespace carom::soft
