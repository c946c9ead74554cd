#include "soft/bodies/particles.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "soft/law/law.hpp"

namespace carom::soft {
namespace {

/// Reorders a column by way of `room`, which spares the system making and clearing fresh pages.
template <class Column>
void gather(Column& items, const std::vector<Index>& from, Index old_count, Force* room, const ThreadTeam& team) {
  using Item = typename Column::value_type;
  constexpr std::size_t size = sizeof(Item);  // NOLINT(bugprone-sizeof-expression): an item may be a pointer
  static_assert(size <= sizeof(Force));
  if (items.empty()) return;
  auto* const bytes = reinterpret_cast<std::byte*>(room);
  team.split(from.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t k = first; k < end; ++k)
      std::memcpy(bytes + k * size, static_cast<const void*>(&items[from[k]]), size);
  });
  team.split(from.size(), [&](std::size_t first, std::size_t end) {
    std::memcpy(static_cast<void*>(items.data() + first), bytes + first * size, (end - first) * size);
  });
  std::fill(items.begin() + from.size(), items.begin() + old_count, Item{});
}

}  // namespace

Particles::Particles(const World& world, const Frame& frame, const ForceGrids& its_grids, const Communicator& comm,
                     bool has_welds)
    : place(frame.position.size() + kernel_padding),
      motion(place.size()),
      force(place.size()),
      spin(comm.any(world.can_spin(has_welds) || !frame.spin.empty()) ? place.size() : 0),
      torque(world.can_spin(has_welds) ? place.size() : 0),
      attitude(world.has_angles ? place.size() : 0),
      contact_class(world.rules.classes() > 1 ? place.size() : 0),
      orientation(world.has_clumps ? place.size() : 0),
      axes(orientation.size()),
      momentum(orientation.size()),
      build(orientation.size()),
      form(orientation.size()),
      forms(world.has_clumps ? std::make_shared<const Forms>(forms_of(world)) : nullptr),
      grids(its_grids),
      finer(place.size() * finer_per_slot()),
      slot(world.size(), none),
      has_shapes(world.has_outlines) {
  body.reserve(frame.position.size());
  for (Index i = 0; i < world.size(); ++i) smallest_radius = std::min(smallest_radius, world.reach(i));
  finest_radius = smallest_radius;
  for (Index i = 0; has_clumps() && i < world.size(); ++i)
    finest_radius = std::min(finest_radius, finest_radius_of(world, i));
  for (Index i = frame.first; i < frame.end(); ++i) {
    if (!frame.has(i)) continue;
    const Quaternion turn = frame.orientation_of(i);
    add(world, {i, frame.position_of(i), frame.velocity_of(i), frame.spin_of(i), frame.angle_of(i), turn,
                has_clumps() ? world.spin_momentum(i, frame.spin_of(i), turn) : Vec{}});
  }
}

double Particles::turning_between(Index at, const Vec& a, const Vec& b) const {
  if (!is_clump(at)) return spin[at].inverse_mass * dot(a, b);
  const Vec u = rotated_back(a, axes[at].quaternion());
  const Vec v = rotated_back(b, axes[at].quaternion());
  return spin[at].inverse_mass * (u.x * v.x + build[at].second_share * u.y * v.y + build[at].third_share * u.z * v.z);
}

void Particles::make_room(std::size_t slots) {
  if (slots + kernel_padding <= place.size()) return;
  const auto grow = [&, count = slots + slots / 64 + kernel_padding](auto& column) {
    if (column.empty()) return;
    column.reserve(count);  // and not twice the old size
    column.resize(count);
  };
  [&](auto&... columns) { (grow(columns), ...); }(place, motion, force, spin, torque, attitude, contact_class,
                                                  orientation, axes, momentum, build, form);
  finer.resize(place.size() * finer_per_slot());
  body.reserve(place.size());
}

void Particles::join_folds(Index first, Index end) {
  for (Index at = first; at < end; ++at) {
    const std::span<Force> folds = finer_of(at);
    for (std::size_t k = 0; k < folds.size(); k += 2) {
      force[at] = force[at] + std::exchange(folds[k], {});
      if (turns()) torque[at] = torque[at] + std::exchange(folds[k + 1], {});
    }
  }
}

Index Particles::add(const World& world, const BodyRecord& newcomer) {
  put(size_, world, newcomer);
  return size_++;
}

void Particles::put(Index at, const World& world, const BodyRecord& record) {
  if (at >= body.size()) body.resize(at + 1);
  body[at] = record.body;
  slot[record.body] = at;
  place[at] = {record.position, world.reach(record.body)};
  motion[at] = {record.velocity, world.inverse_mass(record.body)};
  if (!spin.empty()) spin[at] = {record.spin, world.inverse_inertia(record.body)};
  if (!contact_class.empty()) contact_class[at] = static_cast<std::uint8_t>(world.contact_class(record.body));
  if (has_clumps()) {
    form[at] = &forms->at(world.clump(record.body));
    build[at] = form[at]->build;
    build[at].scale = form[at]->is_clump ? world.scale(record.body) : world.radius(record.body);
    build[at].lever *= build[at].scale;
    momentum[at] = {record.momentum};
    set_orientation(at, record.orientation);
  }
  if (attitude.empty()) return;
  attitude[at].kind = world.kind[record.body];
  set_angle(at, record.angle);
}

void Particles::clear(Index at) {
  vacate(at);
  place[at] = {};
}

void Particles::vacate(Index at) {
  slot[body[at]] = none;
  place[at].radius = std::numeric_limits<double>::quiet_NaN();
  motion[at] = {};
  if (!spin.empty()) spin[at] = {};
}

void Particles::close_gaps(const ThreadTeam& team) {
  std::vector<Index> from;
  for (Index at = 0; at < size(); ++at) {
    if (!is_vacant(at)) from.push_back(at);
  }
  if (from.size() < size()) reorder(from, team);
}

void Particles::reorder(const std::vector<Index>& from, const ThreadTeam& team) {
  const auto gather_each = [&](auto&... columns) { (gather(columns, from, size(), force.data(), team), ...); };
  gather_each(place, motion, spin, attitude, contact_class, orientation, axes, momentum, build, form, body);
  body.resize(from.size());
  size_ = static_cast<Index>(from.size());
  team.split(size(), [&](Index first, Index end) {
    std::fill(force.begin() + first, force.begin() + end, Force{});
    for (Index at = first; at < end; ++at) slot[body[at]] = at;
  });
}

void Particles::copy_to(Frame& frame) const {
  frame.position.resize(slot.size());
  frame.velocity.resize(slot.size());
  frame.spin.resize(spin.empty() ? 0 : slot.size());
  frame.angle.resize(attitude.empty() ? 0 : slot.size());
  frame.orientation.resize(has_clumps() ? slot.size() : 0);
  for (Index at = 0; at < size(); ++at) {
    if (is_vacant(at)) continue;
    frame.position[body[at]] = place[at].position;
    frame.velocity[body[at]] = motion[at].velocity;
    if (!spin.empty()) frame.spin[body[at]] = spin[at].velocity;
    if (!attitude.empty()) frame.angle[body[at]] = attitude[at].angle;
    if (has_clumps()) frame.orientation[body[at]] = orientation_of(at);
  }
}

void Particles::exchange_with(Frame& frame) {
  for (Index at = 0; at < size(); ++at) {
    if (!is_vacant(at)) exchange(at, frame, body[at]);
  }
}

void Particles::exchange(Index at, Frame& frame, Index row) {
  std::swap(frame.position[row], place[at].position);
  std::swap(frame.velocity[row], motion[at].velocity);
  if (!spin.empty()) std::swap(frame.spin[row], spin[at].velocity);
  if (!attitude.empty()) set_angle(at, std::exchange(frame.angle[row], attitude[at].angle));
  if (has_clumps()) set_orientation(at, std::exchange(frame.orientation[row], orientation_of(at)));
}

}  // namespace carom::soft
