#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "carom/scene.hpp"
#include "scene/names.hpp"
#include "world/box.hpp"

namespace carom {

/// The number of a body, a wall or a spring.
using Index = std::uint32_t;
constexpr Index none = std::numeric_limits<Index>::max();

struct Plane {
  std::string name;
  Vec normal;         ///< of unit length, toward the bodies
  double offset = 0;  ///< normal . x on the plane

  [[nodiscard]] double distance(const Vec& position) const { return dot(normal, position) - offset; }
};

/// A spring with its ends resolved. Its span is the vector from one end to the other.
struct Tether {
  Index from = none;  ///< a body, or `none` for the anchor
  Index to = none;
  Vec anchor;
  double stiffness = 0;
  double length = 0;
  double damping = 0;
  double direction = 0;  ///< on a track, the sign of the first span; elsewhere 0
  /// Off a track, a spring has no direction where its ends meet. Adding this to the squared distance rounds that
  /// corner off, and is below rounding anywhere else.
  double corner = 0;

  [[nodiscard]] bool acts() const { return stiffness > 0 || damping > 0; }
};

/// What a run of bodies from one table of the scene have in common.
struct Kind {
  Shape shape = Shape::block;
  bool fixed = false;
  std::string color;
  Index stands_in_for = none;  ///< for a body that is held by hand, the kind that it goes back to
};

/// What a scene fixes for a whole run. Solvers share it and never change it.
struct World {
  int dimensions = 0;
  Vec origin;  ///< positions here are relative to this, so that a far-off scene keeps its digits
  Box box;
  std::vector<Plane> walls;
  std::vector<Tether> springs;
  Vec gravity;
  double drag = 0;
  double attraction = 0;
  double restitution = 1;
  double slack = 0;

  // A column for each property of the bodies.
  std::vector<double> diameter;
  std::vector<double> mass;
  std::vector<Index> kind;
  std::vector<Vec> spin;  ///< constant without friction; it ends after the last body that spins
  std::vector<Kind> kinds;
  BodyNames names;

  std::vector<std::string> warnings;
  double free_mass = 0;  ///< of the bodies that are not fixed
  double rotational_energy = 0;

  [[nodiscard]] Index size() const { return static_cast<Index>(mass.size()); }
  [[nodiscard]] bool fixed(Index body) const { return kinds[kind[body]].fixed; }
  [[nodiscard]] double inverse_mass(Index body) const { return fixed(body) ? 0 : 1 / mass[body]; }
  /// The distance from the centre at which the body touches.
  [[nodiscard]] double radius(Index body) const { return (diameter[body] - slack) / 2; }
};

/// What moves, at one moment.
struct Frame {
  std::vector<Vec> position;
  std::vector<Vec> velocity;
  std::vector<Vec> spring_span;  ///< followed through periodic sides, which positions alone cannot tell
};

/// A world and how it starts.
struct Setup {
  World world;
  Frame frame;
};

/// Places the bodies of a checked scene, in at most `memory` bytes (0 for any amount). Throws InputError.
Setup build_world(const Scene& scene, double memory);

/// The world of a changed scene that has the same bodies, with those bodies as they are now. The caller may change
/// them further, and must then call `add_up`.
Setup revise_world(const Scene& scene, const World& old, const Frame& now);

/// Sets the world's totals from its columns.
void add_up(World& world);

}  // namespace carom
