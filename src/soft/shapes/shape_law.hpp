// The springs, dashpots and sliders on the touches of a manifold. docs/soft-contacts.md has the laws.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "soft/law/contact_kernels.hpp"
#include "soft/shapes/manifold.hpp"

namespace carom::soft {

/// What acts on the first body. The second feels the opposite force.
struct Wrench {
  Vec2 force;
  double on_first = 0;  ///< torques, each about the body's own centre
  double on_second = 0;

  /// `point` and `second` are from the first centre.
  void add(const Vec2& push, const Vec2& point, const Vec2& second) {
    force = force + push;
    on_first += wedge(point, push);
    on_second -= wedge(point - second, push);
  }
};

/// What is remembered of touches whose normals are alike, and which thus share one friction spring.
struct Footing {
  Vec2 normal;
  double sliding = 0;  ///< the springs' forces, as in a round contact's history
  double rolling = 0;
  double energy = 0;  ///< in all its springs
  Wrench damping;     ///< all but the normal springs' part
  Index wall = none;

  /// As `history::footing` has them.
  [[nodiscard]] std::array<double*, history::footing.size> parts() {
    return {&normal.x,        &normal.y,        &sliding,          &rolling,          &energy,
            &damping.force.x, &damping.force.y, &damping.on_first, &damping.on_second};
  }
};

template <class Key>
Footing footing_at(const ContactList<Key>& footings, std::size_t k) {
  Footing footing;
  std::size_t column = 0;
  for (double* part : footing.parts()) *part = footings.at(k, column++);
  if constexpr (std::is_same_v<Key, WallFooting>) footing.wall = footings[k].j;
  return footing;
}

template <class Key>
void add_footing(ContactList<Key>& footings, const Key& key, Footing footing) {
  footings.add(key);
  std::size_t column = 0;
  for (const double* part : footing.parts()) footings.at(footings.size() - 1, column++) = *part;
}

/// A body or a wall, half a step ago. A wall's centre is that of the body that it touches.
struct Mover {
  Vec2 centre;
  Vec2 velocity;
  double spin = 0;
  double inverse_mass = 0;
  double inverse_inertia = 0;

  [[nodiscard]] Vec2 velocity_at(const Vec2& point) const { return velocity + spin * ahead_of(point - centre); }
};

/// What the first body meets: another body, or one of the walls.
struct Opponent {
  Mover mover;
  const ContactLaw* law = nullptr;
  Index wall = none;
  /// Of a belt, the velocity of its surface at a point with a normal. Else null.
  const std::function<Vec2(Index wall, const Vec2& point, const Vec2& normal)>* belt = nullptr;
};

/// A footing in one step. One that has just ended is looked at once more, to close its books.
struct FootingResult {
  Footing footing;
  Wrench wrench;
  Vec2 point;  ///< the centre of its load
  ContactReport report;
  double friction = 0;  ///< on the second, along the normal turned a quarter anticlockwise
  bool is_new = true;
  Vec2 belt = {};
};

class ShapeLaw {
 public:
  /// There is an opponent for the wall of each touch and each old footing. The results last until the next call.
  std::span<const FootingResult> resolve(std::span<const Touch> touches, const Mover& first,
                                         std::span<const Opponent> opponents, std::span<const Footing> old,
                                         double last_step);

 private:
  /// Sums over the touches of a footing.
  struct Bearing {
    double load = 0;
    double gamma = 0;
    double radius = 0;
    const Footing* earlier = nullptr;
  };

  void press(std::span<const Touch> touches, const Mover& first, std::span<const Opponent> opponents, double last_step);
  std::size_t footing_for(const Touch& touch);
  void inherit(std::span<const Footing> old);
  static void rub(const Mover& first, const Opponent& opponent, const Bearing& bearing, double last_step,
                  FootingResult& result);

  std::vector<FootingResult> results_;
  std::vector<Bearing> bearings_;  ///< for each result
  std::vector<Vec2> seeds_;        ///< the normal of each one's first touch
};

}  // namespace carom::soft
