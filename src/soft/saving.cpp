#include "world/saving.hpp"

#include <algorithm>
#include <numeric>

#include "soft/stepper.hpp"

// What the soft solver keeps in a checkpoint. It is all by the numbers of bodies: slots and lists have no effect on the
// motion, so they are made afresh.

namespace carom::soft {
namespace {

/// The bytes of a contact's two numbers, and of what a wall's has besides.
constexpr std::size_t pair_bytes = 8;
constexpr std::size_t wall_contact_bytes = 48;

void transfer_key(Archive& archive, Pair& pair) { archive(pair.i, pair.j); }

void transfer_key(Archive& archive, WallContact& contact) {
  archive(contact.i, contact.j);
  archive.finite(contact.normal, contact.overlap, contact.weight);
}

template <class Key>
void transfer_memory(Archive& archive, ContactList<Key>& contacts, std::size_t k) {
  for (std::size_t column = 0; column < contacts.width(); ++column) archive.finite(contacts.at(k, column));
}

void transfer_width(Archive& archive, std::size_t width) {
  auto stated = static_cast<std::uint8_t>(width);
  archive(stated);
  archive.require(stated == width);
}

template <class Key>
void write_contacts(Archive& archive, std::vector<Block>& blocks, ContactList<Key> BlockContacts::* list,
                    std::size_t width, const Particles& particles) {
  std::size_t count = 0;
  for (const Block& block : blocks) count += (block.contacts.*list).size();
  transfer_width(archive, width);
  archive.count(count, 1);
  for (Block& block : blocks) {
    ContactList<Key>& contacts = block.contacts.*list;
    archive.rows(contacts.size(), [&](std::size_t k) {
      Key key = contacts[k];
      key.i = particles.body[key.i];
      if constexpr (std::is_same_v<Key, Pair>) key.j = particles.body[key.j];
      transfer_key(archive, key);
      transfer_memory(archive, contacts, k);
    });
  }
}

/// They are read into many short lists, each of which is freed as its contacts are filed.
template <class Key, class Condition>
void read_contacts(Archive& archive, std::vector<BlockContacts>& lists, ContactList<Key> BlockContacts::* list,
                   const memory::Widths& widths, const Condition& is_possible) {
  constexpr std::size_t most_listed = 1024;
  constexpr bool are_pairs = std::is_same_v<Key, Pair>;
  const std::size_t width = are_pairs ? widths.pairs : widths.walls;
  transfer_width(archive, width);
  for (std::size_t left = archive.count(0, (are_pairs ? pair_bytes : wall_contact_bytes) + 8 * width); left > 0;) {
    ContactList<Key>& contacts = lists.emplace_back(widths).*list;
    contacts.reserve(std::min(left, most_listed));
    for (; left > 0 && contacts.size() < most_listed; --left) {
      Key key{};
      transfer_key(archive, key);
      archive.require(is_possible(key));
      contacts.add(key);
      transfer_memory(archive, contacts, contacts.size() - 1);
    }
  }
}

}  // namespace

void transfer(Archive& archive, Settings& settings) {
  archive(settings.stiffness, settings.step, settings.law_step, settings.safe_step, settings.contact_time);
  archive(settings.intended_overlap, settings.deepest_followed);
  archive.texts(settings.warnings);
  for (const double number : {settings.stiffness.value_or(1), settings.step, settings.law_step}) {
    archive.require(number > 0 && number < infinity);
  }
}

void ContactLog::transfer(Archive& archive, const World& world) {
  archive(time_, last_step_, started_);
  std::vector<Event> events = lasting();
  archive.list(events, event_bytes + 8, [&](Event& event) {
    carom::transfer(archive, world, event);
    Spell& spell = spell_of(event);
    spell.event = event;
    archive(spell.time_to_part);
  });
  carom::transfer(archive, world, ended_);
}

void Traffic::transfer(Archive& archive) {
  archive(mass_, mass_time_, mass_since_);
  for (Queue& queue : queues_) archive(queue.most_overdue);
}

void Springs::transfer(Archive& archive) {
  for (State& state : states_) archive.finite(state.rate_change);
}

Observation Stepper::at_rest() const {
  Observation state{0, traffic_.absentees(), progress_.ledger};
  particles_.copy_to(state.frame);
  state.frame.spring_span = progress_.springs.spans();
  state.steps = steps_before_;
  return state;
}

void Stepper::transfer(Archive& archive) {
  archive(progress_.steps, progress_.touching, progress_.deepest_share, progress_.deepest);
  archive.finite(progress_.last_step, progress_.top_speed, progress_.top_spin);
  archive.require(progress_.last_step >= 0 && progress_.top_speed >= 0);
  for (WallNow& wall : progress_.walls) archive(wall.exists);
  progress_.springs.transfer(archive);
  traffic_.transfer(archive);
}

void Stepper::transfer_contacts(Archive& archive, double time, double step) {
  const memory::Widths widths = memory::widths_for(laws_);
  if (!archive.is_reading()) {
    write_contacts(archive, lists_.blocks(), &BlockContacts::pairs, widths.pairs, particles_);
    write_contacts(archive, lists_.blocks(), &BlockContacts::walls, widths.walls, particles_);
    return;
  }

  const World& world = *world_;
  const auto is_here = [&](Index body) { return body < world.size() && particles_.slot[body] != none; };
  NeighbourLists::Remembered saved{{}, std::vector<Index>(world.size())};
  std::iota(saved.body.begin(), saved.body.end(), 0);
  read_contacts(archive, saved.contacts, &BlockContacts::pairs, widths, [&](const Pair& pair) {
    return is_here(pair.i) && is_here(pair.j) && pair.i != pair.j && !(world.fixed(pair.i) && world.fixed(pair.j));
  });
  read_contacts(archive, saved.contacts, &BlockContacts::walls, widths,
                [&](const Pair& pair) { return is_here(pair.i) && pair.j < world.walls.size(); });
  prepare_lists(time, step);
  lists_.adopt(std::move(saved), particles_);
}

}  // namespace carom::soft
