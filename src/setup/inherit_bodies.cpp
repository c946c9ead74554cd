#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scene/check.hpp"
#include "scene/shapes.hpp"
#include "scene/stages.hpp"
#include "setup/moved_box.hpp"
#include "setup/parent.hpp"
#include "setup/placing.hpp"

namespace carom {
namespace {

/// The same beam, told from its other end.
BondElement from_other_end(BondElement bond) {
  std::swap(bond.a, bond.b);
  std::swap(bond.arms.from, bond.arms.to);
  bond.strain = {-bond.strain.span, -bond.strain.tangent_b, -bond.strain.tangent_a, bond.strain.twist};
  bond.dashpots.couple = -bond.dashpots.couple;
  return bond;
}

/// With the way that the loaded ones have slid as part of their motion.
std::vector<RigidWall> slid_walls_of(const Parent& parent) {
  std::vector<RigidWall> walls = parent.world->walls;
  for (std::size_t wall = 0; wall < parent.frame.slides.size(); ++wall)
    walls[wall].motion.extra_shift += parent.frame.slides[wall].travel * walls[wall].motion.load.way;
  return walls;
}

/// Carries a parent's bodies, and what they hold, into a new world. Bodies and walls have other numbers there.
class Bequest {
 public:
  Bequest(const Scene& scene, const Parent& parent, Setup& setup)
      : scene_(scene),
        parent_(parent),
        old_(*parent.world),
        old_walls_(slid_walls_of(parent)),
        setup_(setup),
        world_(setup.world),
        materials_(scene),
        shapes_(scene),
        number_(old_.size(), none) {}

  void hand_over() && {
    add_bodies();
    add_histories();
    add_old_bonds();
    add_welds();
    warn_of_walls();
  }

 private:
  void add_bodies() {
    std::vector<bool> is_listed(old_.size());
    for (Index body = 0; body < scene_.bodies.size(); ++body) {
      const Index was = listed_body_in(parent_, scene_.bodies[body]);
      if (was == none) continue;
      is_listed[was] = true;
      if (parent_.frame.has(was) && scene_.bodies[body].position == place_of(was)) number_[was] = body;
    }
    std::vector<Index> kinds(old_.kinds.size(), none);
    for (Index body = 0; body < old_.size(); ++body) {
      if (is_listed[body] || !parent_.frame.has(body)) continue;
      Index& kind = kinds[old_.kind[body]];
      if (kind == none) kind = add_kind_of(body);
      add_one(body, kind);
    }
    for (ImportedName named : imported_names(scene_)) {
      named.place += world_.size() - scene_.bodies.size();
      names_.push_back(std::move(named));
    }
    world_.names = BodyNames(scene_, std::move(names_));

    const std::vector<Presence>& presence = parent_.frame.presence;
    if (const auto waiting = std::count(presence.begin(), presence.end(), Presence::waiting); waiting > 0) {
      world_.warnings.push_back(
          fmt::format("{} bodies of {} had yet to be poured, and are left out.", waiting, scene_.run.from));
    }
  }

  Index add_kind_of(Index body) {
    Kind kind = old_.kinds[old_.kind[body]];
    // One that was held by hand is let go.
    if (kind.stands_in_for != none) kind = old_.kinds[kind.stands_in_for];
    if (body < parent_.written.bodies.size()) kind.fixed = parent_.written.bodies[body].fixed;
    if (kind.fixed) refuse_moving_box();
    if (kind.color == find_material(parent_.written, kind.material)->color)
      kind.color = materials_.find(kind.material)->color;
    kind.outline = shapes_.find(kind.shape_name).outline;
    kind.clump = shapes_.find(kind.shape_name).clump;
    add_kind(world_, std::move(kind));
    return static_cast<Index>(world_.kinds.size() - 1);
  }

  void refuse_moving_box() const {
    for (const Scene& in_force : scenes_by_stage(scene_)) {
      if (!deformation_of(in_force).moves()) continue;
      refuse(scene_, {"run"}, "from",
             fmt::format("{} has fixed bodies, which cannot follow a box that is strained, sheared or pressed. Move a "
                         "wall instead.",
                         scene_.run.from));
    }
  }

  void add_one(Index body, Index kind) {
    const Frame& frame = parent_.frame;
    const Index number = number_[body] = world_.size();
    const std::string& material = world_.kinds[kind].material;
    const double denser = materials_.find(material)->density / find_material(parent_.written, material)->density;
    add_body(setup_, place_of(body), frame.velocity[body], frame.spin_of(body), old_.diameter[body],
             denser * old_.mass[body]);
    world_.kind.back() = kind;
    if (old_.has_angles) setup_.set_angle(number, frame.angle_of(body));
    if (old_.has_clumps) setup_.set_orientation(number, frame.orientation_of(body));
    if (std::string name = old_.names.of(body); !number_in_name(name, "body"))
      names_.push_back({number - scene_.bodies.size(), std::move(name)});
  }

  [[nodiscard]] Vec place_of(Index body) const { return parent_.frame.position[body] + old_.origin; }

  /// Whether two of the old bodies are both here, and did not meet across a side that is no longer periodic.
  [[nodiscard]] bool still_meet(Index a, Index b) const {
    if (number_[a] == none || number_[b] == none) return false;
    const Vec periods = parent_.box.periods_in(place_of(b) - place_of(a));
    for (int axis = 0; axis < old_.dimensions; ++axis) {
      if (periods[axis] != 0 && world_.box.period[axis] == 0) return false;
    }
    return true;
  }

  /// Whether a wall lies against one of the old bodies as an old wall did.
  [[nodiscard]] bool lies_like(const RigidWall& wall, const RigidWall& was, Index body) const {
    const double reach = 2 * old_.reach(body);
    const Clearance before = was.nearest_within(parent_.frame.position[body], reach, parent_.time);
    const Clearance now = wall.nearest_within(setup_.frame.position[number_[body]], reach, 0);
    return now.distance < reach && std::abs(now.distance - before.distance) < 1e-6 * reach &&
           dot(now.normal, before.normal) > 0.999;
  }

  /// The wall that has taken an old one's place at a body, whatever it is called; or `none`.
  [[nodiscard]] Index successor_of(Index old_wall, Index body) const {
    if (number_[body] == none) return none;
    const auto fits = [&](Index wall) { return lies_like(world_.walls[wall], old_walls_[old_wall], body); };
    if (const Index namesake = renumber_wall(old_, world_, old_wall); namesake != none && fits(namesake))
      return namesake;
    for (Index wall = 0; wall < world_.walls.size(); ++wall) {
      if (fits(wall)) return wall;
    }
    return none;
  }

  void add_histories() {
    for (ContactHistory history : parent_.histories) {
      if (!history.with_wall && !still_meet(history.a, history.b)) continue;
      history.b = history.with_wall ? successor_of(history.b, history.a) : number_[history.b];
      history.a = number_[history.a];
      if (history.b != none) setup_.histories.push_back(history);
    }
  }

  void add_old_bonds() {
    std::vector<Index> tables(parent_.present.bonds.size(), none);
    for (Index index = 0; index < scene_.bonds.size(); ++index) {
      if (const Index theirs = bond_table_in(parent_, scene_, index); theirs != none) tables[theirs] = index;
    }
    for (BondElement bond : parent_.frame.bonds) {
      if (!still_meet(bond.a, bond.b)) continue;
      bond.a = number_[bond.a];
      bond.b = number_[bond.b];
      bond.rule = tables[bond.rule];
      setup_.frame.bonds.push_back(bond.a < bond.b ? bond : from_other_end(bond));
    }
  }

  void add_welds() {
    for (Stuck weld : parent_.frame.stuck) {
      JointElement& joint = weld.joint;
      if (joint.from != none) {
        if (!still_meet(joint.from, joint.to)) continue;
        joint.from = number_[joint.from];
      } else {
        joint.anchor = old_walls_[joint.wall].motion.pose_at(parent_.time).place_of(joint.anchor) + old_.origin;
        joint.wall = successor_of(joint.wall, joint.to);
        if (joint.wall == none) continue;
        joint.anchor = world_.walls[joint.wall].motion.pose_at(0).at_rest(joint.anchor);
        joint.until = world_.walls[joint.wall].until;
      }
      joint.to = number_[joint.to];
      setup_.frame.stuck.push_back(std::move(weld));
    }
  }

  /// A wall that is new, or is back, may cut through the bodies.
  void warn_of_walls() {
    for (const RigidWall& wall : world_.walls) {
      if (!wall.exists_at(0)) continue;
      const auto is_cut = [&](Index body) {
        if (body == none || world_.fixed(body)) return false;
        const double deep = 0.75 * world_.girth(body);
        return wall.nearest_within(setup_.frame.position[body], deep, 0).distance < deep;
      };
      if (const auto cut = std::count_if(number_.begin(), number_.end(), is_cut); cut > 0) {
        world_.warnings.push_back(
            fmt::format("{} bodies of {} start deep in the wall {}, which will throw them out. Move it clear.", cut,
                        scene_.run.from, wall.name));
      }
    }
  }

  const Scene& scene_;
  const Parent& parent_;
  const World& old_;
  std::vector<RigidWall> old_walls_;
  Setup& setup_;
  World& world_;
  Materials materials_;
  NamedShapes shapes_;
  std::vector<Index> number_;  ///< of each old body; `none` if it is not here, or has been put elsewhere
  std::vector<ImportedName> names_;
};

}  // namespace

void inherit_bodies(const Scene& scene, const Parent& parent, Setup& setup) {
  Bequest(scene, parent, setup).hand_over();
}

}  // namespace carom
