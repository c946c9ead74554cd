#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/scene.hpp"
#include "geometry/box.hpp"
#include "geometry/matter.hpp"
#include "geometry/probe_region.hpp"
#include "geometry/region.hpp"
#include "geometry/shapes/clump.hpp"
#include "geometry/shapes/outline.hpp"
#include "geometry/sinks.hpp"
#include "geometry/walls/rigid_wall.hpp"
#include "scene/names.hpp"
#include "world/bonds.hpp"
#include "world/contact_rules.hpp"
#include "world/deformation.hpp"
#include "world/joints.hpp"
#include "world/pour.hpp"

namespace carom {

class Archive;

/// A spring with its ends resolved. Its span is the vector from one fastening to the other.
struct SpringElement {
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
  bool pulls = true;
  double from_arm = 0;  ///< the lengths of its Arms
  double to_arm = 0;

  [[nodiscard]] bool acts() const { return stiffness > 0 || damping > 0; }
};

/// What is applied to one body all the time.
struct Load {
  Index body = 0;
  Vec force;
  Vec thrust;  ///< in the body's axes
  Vec torque;
};

/// What a run of bodies from one table of the scene have in common.
struct Kind {
  Shape shape = Shape::block;
  bool fixed = false;
  std::string color;
  std::string material;
  Index contact_class = 0;
  Index stands_in_for = none;                        ///< for a body that is held by hand, the kind that it goes back to
  std::shared_ptr<const Outline> outline = nullptr;  ///< if they are shapes in a plane. Their `shape` is then a disc's
  std::string shape_name;                            ///< of that outline, or of the clump
  std::shared_ptr<const Clump> clump = nullptr;      ///< if they are shapes in space. Their `shape` is then a sphere's
};

/// A probe, with its region in the world's coordinates.
struct ProbeElement {
  ProbeRegion region;
  std::string material;                   ///< empty for all
  std::vector<bool> is_of_material = {};  ///< for each kind, if there is one

  [[nodiscard]] bool takes(Index kind) const { return material.empty() || is_of_material[kind]; }
  [[nodiscard]] bool holds(Index kind, const Vec& position) const { return takes(kind) && region.holds(position); }
};

/// What a scene fixes for a whole run. Solvers share it and never change it.
struct World {
  int dimensions = 0;
  Vec origin;  ///< positions here are relative to this, so that a far-off scene keeps its digits
  Box box;     ///< as it was when this world was made. If it moves, a Frame has it as it is
  Deformation deformation;
  bool has_moved_box = false;     ///< it is no longer the scene's
  std::array<bool, 3> is_open{};  ///< its sides along that axis stop nothing
  std::vector<RigidWall> walls;
  std::vector<SpringElement> springs;
  std::vector<JointElement> joints;
  std::vector<BondRule> bond_rules;  ///< one for each `[[bond]]`. The bonds themselves are in a Frame
  std::vector<Load> loads;           ///< in order of body
  Vec gravity;
  double drag = 0;
  double attraction = 0;
  ContactRules rules;
  std::vector<ProbeElement> probes;
  double slack = 0;
  std::uint64_t seed = 1;
  std::vector<Pour> pours;
  std::vector<Feed> feeds;
  Sinks sinks;

  // A column for each property of the bodies.
  std::vector<double> diameter;
  std::vector<double> mass;
  std::vector<Index> kind;

  std::vector<Kind> kinds;
  BodyNames names;

  std::vector<std::string> warnings;
  bool has_arms = false;  ///< there is a pin or a weld, or something is fastened off a centre
  bool has_outlines = false;
  bool has_angles = false;  ///< every body's is followed: in a plane with outlines, or a thrust or an angle given
  bool has_clumps = false;  ///< and so every body's orientation is followed
  double free_mass = 0;     ///< of the bodies that are not fixed

  [[nodiscard]] Index size() const { return static_cast<Index>(mass.size()); }
  [[nodiscard]] bool fixed(Index body) const { return kinds[kind[body]].fixed; }
  [[nodiscard]] double inverse_mass(Index body) const { return fixed(body) ? 0 : 1 / mass[body]; }
  /// The distance from the centre at which a round body touches.
  [[nodiscard]] double radius(Index body) const { return (diameter[body] - slack) / 2; }
  /// Null if it is round.
  [[nodiscard]] const Outline* outline(Index body) const {
    return has_outlines ? kinds[kind[body]].outline.get() : nullptr;
  }
  /// Null unless it is one.
  [[nodiscard]] const Clump* clump(Index body) const { return has_clumps ? kinds[kind[body]].clump.get() : nullptr; }
  [[nodiscard]] bool is_round(Index body) const { return outline(body) == nullptr && clump(body) == nullptr; }
  /// How many times as large as its outline or its clump it is.
  [[nodiscard]] double scale(Index body) const {
    return diameter[body] / (has_clumps ? clump(body)->diameter : outline(body)->diameter);
  }
  // As an outline's or a clump's. For a round body both are its radius.
  [[nodiscard]] double reach(Index body) const {
    return is_round(body) ? radius(body) : scale(body) * (has_clumps ? clump(body)->reach : outline(body)->reach);
  }
  [[nodiscard]] double girth(Index body) const {
    return is_round(body) ? radius(body) : scale(body) * (has_clumps ? clump(body)->girth : outline(body)->girth);
  }
  /// Of a clump, the least of its principal moments.
  [[nodiscard]] double inertia(Index body) const {
    if (is_round(body)) return moment_of_inertia(kinds[kind[body]].shape, mass[body], diameter[body]);
    return mass[body] * squared(diameter[body]) * (has_clumps ? clump(body)->gyration.x : outline(body)->gyration);
  }
  /// Its angular momentum about its own centre.
  [[nodiscard]] Vec spin_momentum(Index body, const Vec& spin, const Quaternion& orientation) const {
    if (clump(body) == nullptr) return inertia(body) * spin;
    return mass[body] * squared(diameter[body]) * clump(body)->momentum_of(spin, orientation);
  }
  [[nodiscard]] double spin_energy(Index body, const Vec& spin, const Quaternion& orientation) const {
    if (clump(body) == nullptr) return inertia(body) * squared(spin) / 2;
    return dot(spin, spin_momentum(body, spin, orientation)) / 2;
  }
  [[nodiscard]] double inverse_inertia(Index body) const { return fixed(body) ? 0 : 1 / inertia(body); }
  [[nodiscard]] Index contact_class(Index body) const {
    return rules.classes() == 1 ? 0 : kinds[kind[body]].contact_class;
  }

  /// Whether contacts can change spin.
  [[nodiscard]] bool has_friction() const { return dimensions > 1 && rules.most(&ContactRule::friction) > 0; }
  /// Whether anything can change spin. Welds of stuck bodies outlast the rule that made them.
  [[nodiscard]] bool can_spin(bool has_welds) const {
    const bool has_torques = has_angles || !loads.empty() || has_arms || has_welds || rules.any_sticks() ||
                             has_clumps || !bond_rules.empty() || rules.most(&ContactRule::rolling_friction) > 0 ||
                             (dimensions == 3 && rules.most(&ContactRule::twisting_friction) > 0);
    return has_friction() || (dimensions > 1 && has_torques);
  }
  [[nodiscard]] bool has_loaded_walls() const {
    return std::any_of(walls.begin(), walls.end(), [](const RigidWall& wall) { return wall.motion.load.acts(); });
  }
  /// Whether bodies come or go.
  [[nodiscard]] bool has_sources_or_sinks() const { return !pours.empty() || !sinks.empty(); }
};

enum class Presence : std::uint8_t { here, waiting, gone };

/// What moves, at one moment. In a divided run its rows of positions, velocities, spins, angles and orientations are
/// those of some bodies only.
struct Frame {
  std::vector<Vec> position;
  std::vector<Vec> velocity;
  std::vector<Vec> spring_span;    ///< followed through periodic sides, which positions alone cannot tell
  std::vector<Vec> spin;           ///< it may end after the last body that spins
  std::vector<Presence> presence;  ///< it may end after the last body that is not here
  Index first = 0;                 ///< the body of the first row
  std::vector<Arms> spring_arms;   ///< empty if every spring is fastened at centres
  std::vector<JointState> joints;
  std::vector<Stuck> stuck;
  std::vector<double> angle;  ///< in radians, and never wrapped. It may end after the last body that is turned
  std::vector<Quaternion> orientation;  ///< from the axes in which a clump was written. It may end likewise
  std::vector<BondElement> bonds;       ///< that hold, in order of their bodies
  std::vector<Slide> slides;            ///< for each wall, if any is loaded
  std::optional<Box> box;               ///< if it moves, with the flow that the velocities include

  [[nodiscard]] Index end() const { return first + static_cast<Index>(position.size()); }
  [[nodiscard]] const Vec& position_of(Index body) const { return position[body - first]; }
  [[nodiscard]] const Vec& velocity_of(Index body) const { return velocity[body - first]; }
  [[nodiscard]] Vec spin_of(Index body) const { return body - first < spin.size() ? spin[body - first] : Vec{}; }
  [[nodiscard]] double angle_of(Index body) const { return body - first < angle.size() ? angle[body - first] : 0; }
  [[nodiscard]] Quaternion orientation_of(Index body) const {
    return body - first < orientation.size() ? orientation[body - first] : Quaternion{};
  }
  void keep_rows_before(Index body) {
    orientation.resize(std::min<std::size_t>(orientation.size(), body - first));
    angle.resize(std::min<std::size_t>(angle.size(), body - first));
    for (std::vector<Vec>* column : {&position, &velocity, &spin}) {
      column->resize(std::min<std::size_t>(column->size(), body - first));
      column->shrink_to_fit();
    }
  }

  [[nodiscard]] bool has(Index body) const { return body >= presence.size() || presence[body] == Presence::here; }
  /// A spring goes down a sink with either of its bodies.
  [[nodiscard]] bool has(const SpringElement& spring) const { return has(spring.from) && has(spring.to); }
  /// So does a joint.
  [[nodiscard]] bool holds(const JointElement& joint, double time) const {
    return joint.holds_at(time) && has(joint.from) && has(joint.to);
  }
};

inline const Box& present_box(const World& world, const Frame& frame) { return frame.box ? *frame.box : world.box; }

}  // namespace carom
