#include "soft/particles.hpp"

#include <utility>

namespace carom::soft {
namespace {

template <class Column>
void gather(Column& items, const std::vector<Index>& from) {
  Column gathered;
  gathered.reserve(items.size());
  for (const Index source : from) gathered.push_back(items[source]);
  gathered.resize(items.size());
  items = std::move(gathered);
}

}  // namespace

Particles::Particles(const World& world, const Frame& frame)
    : place(world.size() + kernel_padding),
      motion(place.size()),
      force(place.size()),
      body(world.size()),
      slot(world.size()) {
  for (Index i = 0; i < world.size(); ++i) {
    place[i] = {frame.position[i], world.radius(i)};
    motion[i] = {frame.velocity[i], world.inverse_mass(i)};
    body[i] = slot[i] = i;
  }
}

void Particles::reorder(const std::vector<Index>& from) {
  gather(place, from);
  gather(motion, from);
  gather(body, from);
  for (Index i = 0; i < size(); ++i) slot[body[i]] = i;
}

void Particles::copy_to(Frame& frame) const {
  frame.position.resize(size());
  frame.velocity.resize(size());
  for (Index i = 0; i < size(); ++i) {
    frame.position[body[i]] = place[i].position;
    frame.velocity[body[i]] = motion[i].velocity;
  }
}

void Particles::exchange_with(Frame& frame) {
  for (Index i = 0; i < size(); ++i) {
    std::swap(frame.position[body[i]], place[i].position);
    std::swap(frame.velocity[body[i]], motion[i].velocity);
  }
}

}  // namespace carom::soft
