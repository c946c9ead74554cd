#include "soft/clumps/sphere_search.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

/// Among more pairs of spheres than this, it pays to cull them by each other's boxes.
constexpr std::size_t few_sphere_pairs = 64;

/// Calls visit(place, number) for each sphere of a slot whose centre is at `centre`.
template <class Visit>
void for_each_sphere(const Particles& particles, Index slot, const Vec& centre, const Visit& visit) {
  const auto& [v, w] = particles.axes[slot];
  const double scale = particles.build[slot].scale;
  const double twice = 2 * scale;
  const Vec x = twice * Vec{0.5 - v.y * v.y - v.z * v.z, v.x * v.y + w * v.z, v.x * v.z - w * v.y};
  const Vec y = twice * Vec{v.x * v.y - w * v.z, 0.5 - v.x * v.x - v.z * v.z, v.y * v.z + w * v.x};
  const Vec z = twice * Vec{v.x * v.z + w * v.y, v.y * v.z - w * v.x, 0.5 - v.x * v.x - v.y * v.y};
  std::uint16_t number = 0;
  for (const auto& [own, radius] : particles.form[slot]->spheres)
    visit(Place{centre + own.x * x + own.y * y + own.z * z, scale * radius}, number++);
}

bool are_within(const Place& a, const Place& b, double skin) {
  return squared(b.position - a.position) < squared(a.radius + b.radius + skin);
}

}  // namespace

void SphereSearch::cull(std::vector<Placed>& spheres, const std::vector<Placed>& others, double skin) {
  Bounds box{infinity * Vec{1, 1, 1}, -infinity * Vec{1, 1, 1}};
  for (const auto& [place, number] : others) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], place.position[axis] - place.radius);
      box.high[axis] = std::max(box.high[axis], place.position[axis] + place.radius);
    }
  }
  std::erase_if(spheres, [&](const Placed& sphere) {
    return !(box.distance_squared_to(sphere.place.position) < squared(sphere.place.radius + skin));
  });
}

void SphereSearch::chain(Block& block) {
  ContactList<SpherePair>& contacts = block.contacts.spheres;
  const bool renumbers = block.manifolds == 0;
  heads_.fill(none);
  next_.resize(contacts.size());
  for (Index k = 0; k < contacts.size(); ++k) {
    Index& head = heads_[contacts[k].i - block.first];
    if (renumbers) {
      Index same = head;
      while (same != none && contacts[same].j != contacts[k].j) same = next_[same];
      contacts.key(k).manifold = same != none ? contacts[same].manifold : block.manifolds++;
    }
    next_[k] = std::exchange(head, k);
  }
}

void SphereSearch::find_known(const Block& block, const Pair& pair) {
  known_.clear();
  for (Index k = heads_[pair.i - block.first]; k != none; k = next_[k]) {
    if (block.contacts.spheres[k].j == pair.j) known_.push_back(k);
  }
}

void SphereSearch::list_spheres(const StepPlan& plan, const Pair& pair, Block& block) {
  const Particles& particles = plan.particles;
  const double skin = plan.skin;
  const Place first{{}, particles.place[pair.i].radius};
  const Place second{plan.box.nearest_image(particles.place[pair.j].position - particles.place[pair.i].position),
                     particles.place[pair.j].radius};
  seconds_.clear();
  for_each_sphere(particles, pair.j, second.position, [&](const Place& place, std::uint16_t number) {
    if (are_within(first, place, skin)) seconds_.push_back({place, number});
  });
  block.sphere_tests += particles.form[pair.j]->spheres.size();
  if (seconds_.empty()) return;

  if (std::exchange(placed_slot_, pair.i) != pair.i) {
    placed_.clear();
    for_each_sphere(particles, pair.i, {},
                    [&](const Place& place, std::uint16_t number) { placed_.push_back({place, number}); });
  }
  const bool are_many = placed_.size() * seconds_.size() > few_sphere_pairs;
  if (are_many) {
    firsts_ = placed_;
    cull(firsts_, seconds_, skin);
    cull(seconds_, firsts_, skin);
    cull(firsts_, seconds_, skin);
  }
  const std::vector<Placed>& firsts = are_many ? firsts_ : placed_;
  block.sphere_tests += placed_.size() + firsts.size() * seconds_.size() / 2;

  const ContactList<SpherePair>& contacts = block.contacts.spheres;
  Index manifold = none;
  for (const Placed& a : firsts) {
    for (const Placed& b : seconds_) {
      if (!are_within(a.place, b.place, skin)) continue;
      if (manifold == none) {
        find_known(block, pair);
        manifold = known_.empty() ? block.manifolds++ : contacts[known_.front()].manifold;
      }
      const auto is_it = [&](Index k) { return contacts[k].sphere_i == a.number && contacts[k].sphere_j == b.number; };
      if (std::none_of(known_.begin(), known_.end(), is_it))
        block.near_spheres.push_back({pair, a.number, b.number, manifold});
    }
  }
}

[[gnu::flatten]] void SphereSearch::unfold(const StepPlan& plan, Block& block) {
  const Particles& particles = plan.particles;
  chain(block);
  placed_slot_ = none;
  std::size_t plain = 0;
  for (const Pair pair : block.inner) {
    if (!particles.is_clump(pair.i) && !particles.is_clump(pair.j)) {
      block.inner[plain++] = pair;
    } else if (plan.exclusions.empty() ||
               !plan.exclusions.has_pair(particles.body[pair.i], particles.body[pair.j], plan.time)) {
      list_spheres(plan, pair, block);
    }
  }
  block.inner.resize(plain);
  block.is_unfolded = true;
}

}  // namespace carom::soft
