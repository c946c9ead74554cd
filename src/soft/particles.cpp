#include "soft/particles.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "soft/law.hpp"

namespace carom::soft {
namespace {

/// Reorders a column by way of `room`, which spares the system making and clearing fresh pages.
template <class Column>
void gather(Column& items, const std::vector<Index>& from, Index old_count, Force* room, const Team& team) {
  using Item = typename Column::value_type;
  static_assert(sizeof(Item) <= sizeof(Force));
  if (items.empty()) return;
  auto* const bytes = reinterpret_cast<std::byte*>(room);
  team.split(from.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t k = first; k < end; ++k) std::memcpy(bytes + k * sizeof(Item), &items[from[k]], sizeof(Item));
  });
  team.split(from.size(), [&](std::size_t first, std::size_t end) {
    std::memcpy(static_cast<void*>(items.data() + first), bytes + first * sizeof(Item), (end - first) * sizeof(Item));
  });
  std::fill(items.begin() + from.size(), items.begin() + old_count, Item{});
}

}  // namespace

Particles::Particles(const World& world, const Frame& frame)
    : place(world.size() + kernel_padding),
      motion(place.size()),
      force(place.size()),
      spin(is_rough(world) || !frame.spin.empty() ? place.size() : 0),
      torque(is_rough(world) ? place.size() : 0),
      contact_class(world.rules.classes() > 1 ? place.size() : 0),
      slot(world.size(), none) {
  body.reserve(world.size());
  for (Index i = 0; i < world.size(); ++i) {
    smallest_radius = std::min(smallest_radius, world.radius(i));
    if (frame.has(i)) add(world, i, frame.position[i], frame.velocity[i], frame.spin_of(i));
  }
}

void Particles::add(const World& world, Index newcomer, const Vec& position, const Vec& velocity, const Vec& its_spin) {
  const Index at = slot[newcomer] = size();
  body.push_back(newcomer);
  place[at] = {position, world.radius(newcomer)};
  motion[at] = {velocity, world.inverse_mass(newcomer)};
  if (!spin.empty()) spin[at] = {its_spin, world.inverse_inertia(newcomer)};
  if (!contact_class.empty()) contact_class[at] = static_cast<std::uint8_t>(world.contact_class(newcomer));
}

void Particles::vacate(Index at) {
  slot[body[at]] = none;
  place[at].radius = std::numeric_limits<double>::quiet_NaN();
  motion[at] = {};
  if (!spin.empty()) spin[at] = {};
}

void Particles::close_gaps(const Team& team) {
  std::vector<Index> from;
  for (Index at = 0; at < size(); ++at) {
    if (!is_vacant(at)) from.push_back(at);
  }
  if (from.size() < size()) reorder(from, team);
}

void Particles::reorder(const std::vector<Index>& from, const Team& team) {
  const auto gather_each = [&](auto&... columns) { (gather(columns, from, size(), force.data(), team), ...); };
  gather_each(place, motion, spin, contact_class, body);
  body.resize(from.size());
  team.split(size(), [&](Index first, Index end) {
    std::fill(force.begin() + first, force.begin() + end, Force{});
    for (Index at = first; at < end; ++at) slot[body[at]] = at;
  });
}

void Particles::copy_to(Frame& frame) const {
  frame.position.resize(slot.size());
  frame.velocity.resize(slot.size());
  frame.spin.resize(spin.empty() ? 0 : slot.size());
  for (Index at = 0; at < size(); ++at) {
    if (is_vacant(at)) continue;
    frame.position[body[at]] = place[at].position;
    frame.velocity[body[at]] = motion[at].velocity;
    if (!spin.empty()) frame.spin[body[at]] = spin[at].velocity;
  }
}

void Particles::exchange_with(Frame& frame) {
  for (Index at = 0; at < size(); ++at) {
    if (is_vacant(at)) continue;
    std::swap(frame.position[body[at]], place[at].position);
    std::swap(frame.velocity[body[at]], motion[at].velocity);
    if (!spin.empty()) std::swap(frame.spin[body[at]], spin[at].velocity);
  }
}

}  // namespace carom::soft
