#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "scene/check.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/materials.hpp"
#include "scene/shapes.hpp"
#include "setup/parent.hpp"
#include "setup/slides.hpp"

namespace carom {
namespace {

template <class Table>
Index table_called(const std::vector<Table>& tables, const std::string& name) {
  const auto found = std::find_if(tables.begin(), tables.end(), [&](const Table& table) { return table.name == name; });
  return found == tables.end() ? none : static_cast<Index>(found - tables.begin());
}

/// A key that is written as in the parent's scene goes on from where it had got to.
template <class Key>
void go_on(Key& own, const Key& written, const Key& present) {
  if (own == written) own = present;
}

auto outline_keys(auto& wall) {
  return std::tie(wall.point, wall.normal, wall.center, wall.radius, wall.axis, wall.points, wall.scale, wall.offset);
}

const std::vector<Triangle>& triangles_in(const Wall& wall) {
  return wall.mesh_triangles && !wall.mesh.empty() ? *wall.mesh_triangles : wall.triangles;
}

bool have_one_outline(const Wall& one, const Wall& other) {
  return outline_keys(one) == outline_keys(other) && triangles_in(one) == triangles_in(other);
}

/// A table of motion, or a `start` before 0, may have a wall displaced from the outset. This takes that back.
void cancel_head_start(Wall& wall) {
  WallMotion motion{.start = wall.start,
                    .velocity = wall.velocity,
                    .amplitude = wall.vibrate.amplitude,
                    .frequency = wall.vibrate.frequency};
  add_drives(wall, motion);
  const Vec shift = motion.pose_at(0).shift;
  if (is_plane(wall)) wall.point -= shift;
  if (is_mesh(wall)) wall.offset -= shift;
  if (wall.center) *wall.center -= shift;
  if (wall.rotate.center) *wall.rotate.center -= shift;
  for (Vec& point : wall.points) point -= shift;
}

/// What comes into being in the first stage is part of the start.
bool comes_later(const Scene& scene, const std::string& stage) {
  return !stage.empty() && (scene.stages.empty() || stage != scene.stages[0].name);
}

auto fastening_keys(auto& link) { return std::tie(link.from, link.to, link.from_point, link.to_point); }

class Heir {
 public:
  Heir(Scene& scene, const Parent& parent)
      : scene_(scene), parent_(parent), written_(parent.written), present_(parent.present) {}

  std::vector<std::string> inherit() && {
    take_box();
    take_stiffness();
    warn_of_forgotten_settings();
    take_materials();
    take_shapes();
    take_bonds();
    move_walls();
    move_bodies();
    move_fastenings();
    return std::move(warnings_);
  }

 private:
  [[nodiscard]] bool gives(const TableId& table, std::string_view key = {}) const {
    return scene_.origins.contains(table.origin_key(key));
  }

  void take_box() {
    WorldSettings& own = scene_.world;
    const WorldSettings& theirs = present_.world;
    const bool has_corners = own.min || own.max;
    const bool has_boundary = own.boundary != WorldSettings{}.boundary || gives({"world"}, "boundary");
    if (!has_corners) std::tie(own.min, own.max) = std::tie(theirs.min, theirs.max);
    for (int axis = 0; axis < scene_.dimensions; ++axis) {
      const bool was_periodic = theirs.boundary[axis] == Boundary::periodic;
      if (!has_boundary && (!has_corners || was_periodic)) own.boundary[axis] = theirs.boundary[axis];
      if (was_periodic && own.boundary[axis] == Boundary::periodic && own.min && own.max) take_period(axis);
    }
    const bool can_slide = own.boundary[0] == Boundary::periodic && own.boundary[1] == Boundary::periodic;
    if (can_slide && theirs.shear_offset != 0) own.shear_offset = theirs.shear_offset;
  }

  /// Bodies touch across a periodic side, so it cannot move without tearing them apart or into each other.
  void take_period(int axis) {
    const auto side_of = [axis](const WorldSettings& world) {
      return std::pair(world.min.value_or(Vec{})[axis], world.max.value_or(Vec{})[axis]);
    };
    const auto side = side_of(present_.world);
    if (side_of(scene_.world) != side && side_of(scene_.world) != side_of(written_.world)) {
      warnings_.push_back(fmt::format(
          "the periodic side along {} stays as it is in {}, from {} to {}, whatever world.min and world.max say.",
          axis_letters[axis], scene_.run.from, side.first, side.second));
    }
    if (side_of(scene_.world) != side) open_probes_at_sides(scene_);
    for (auto [corner, place] : {std::pair(&scene_.world.min, side.first), std::pair(&scene_.world.max, side.second)}) {
      if (*corner) (**corner)[axis] = place;
    }
  }

  /// Another would change what the overlaps hold.
  void take_stiffness() {
    ContactSettings& contact = scene_.contact;
    if (scene_.run.contacts == Contacts::soft && law_of(scene_) == Law::linear && !contact.stiffness)
      contact.stiffness = present_.contact.stiffness;
  }

  /// Settings are not inherited, and one that is merely forgotten would let the bed collapse or float.
  void warn_of_forgotten_settings() {
    if (scene_.origins.empty()) return;
    Scene defaults;
    defaults.dimensions = scene_.dimensions;
    for (const char* path :
         {"run.contacts", "world.gravity", "contact.restitution", "contact.friction", "contact.rolling_friction",
          "contact.twisting_friction", "contact.surface_energy", "contact.cohesion", "contact.bridge.volume"}) {
      const KeyPath parts(path);
      const std::string theirs = to_string(written_.get(path));
      const std::string usual = to_string(defaults.get(path));
      const bool is_said = gives({parts.owner}, parts.key) || (parts.owner == "contact" && !scene_.pairs.empty());
      if (is_said || theirs == usual || to_string(scene_.get(path)) != usual) continue;
      warnings_.push_back(fmt::format("{} had {} = {}, but this scene leaves it out. Give it, even if it is to be {}.",
                                      scene_.run.from, path, theirs, usual.empty() ? "0" : usual));
    }
  }

  void take_materials() {
    std::set<std::string> needed{"wall"};
    for (const Kind& kind : parent_.world->kinds) needed.insert(kind.material);
    for (const MaterialPair& pair : scene_.pairs) needed.insert(pair.between.begin(), pair.between.end());
    const MaterialsInUse used(scene_);
    for (const Material& theirs : written_.materials) {
      const Index index = table_called(scene_.materials, theirs.name);
      if (index != none) {
        complete_material(index, theirs);
      } else if (needed.contains(theirs.name) || used.has(theirs.name)) {
        scene_.materials.push_back(theirs);
      }
    }
  }

  void complete_material(Index index, const Material& theirs) {
    Material& own = scene_.materials[index];
    const auto complete = [&](std::string_view key, auto member) {
      if (!gives({"material", index}, key)) go_on(own.*member, Material{}.*member, theirs.*member);
    };
    complete("density", &Material::density);
    complete("youngs_modulus", &Material::youngs_modulus);
    complete("poisson_ratio", &Material::poisson_ratio);
    complete("color", &Material::color);
  }

  void take_shapes() {
    for (NamedShape theirs : written_.shapes) {
      write_out(theirs);
      const Index index = table_called(scene_.shapes, theirs.name);
      if (index == none) {
        scene_.shapes.push_back(std::move(theirs));
        continue;
      }
      NamedShape own = scene_.shapes[index];
      write_out(own);
      const auto form_of = [](const NamedShape& it) { return std::tie(it.size, it.points, it.radii, it.spheres); };
      if (form_of(own) == form_of(theirs)) continue;
      refuse(scene_, {"shape", index}, {},
             fmt::format("{} has another shape called {}. Leave this one out, or give it a name of its own.",
                         scene_.run.from, own.name));
    }
  }

  void take_bonds() {
    // Tables are paired off in order, so one that is needed brings those before it.
    Index needed = 0;
    for (const BondElement& bond : parent_.frame.bonds) needed = std::max<Index>(needed, bond.rule + 1);
    std::set<Index> wanted;
    for (Index table = 0; table < needed; ++table) {
      if (present_.bonds[table].stage.empty()) wanted.insert(table);
    }
    for (std::size_t index = 0; index < scene_.bonds.size(); ++index)
      wanted.erase(bond_table_in(parent_, scene_, index));
    for (const Index table : wanted) scene_.bonds.push_back(present_.bonds[table]);
  }

  void move_walls() {
    for (Wall& wall : scene_.walls) {
      const Index index = table_called(written_.walls, wall.name);
      if (index == none || comes_later(scene_, wall.stage)) continue;
      if (have_one_outline(wall, written_.walls[index]) || have_one_outline(wall, parent_.unstaged[index]))
        move_wall(written_.walls[index], present_.walls[index], wall);
    }
  }

  static void move_wall(const Wall& was, const Wall& now, Wall& wall) {
    outline_keys(wall) = outline_keys(now);
    go_on(wall.rotate.center, was.rotate.center, now.rotate.center);
    go_on(wall.surface_velocity, was.surface_velocity, now.surface_velocity);
    const bool slides_alike = wall.force != Vec{} && was.force != Vec{} && unit(wall.force) == unit(was.force);
    if (slides_alike) go_on(wall.velocity, was.velocity, now.velocity);
    cancel_head_start(wall);
    if (triangles_in(now) == triangles_in(wall)) return;
    wall.triangles = triangles_in(now);  // they are turned, and so no longer its file's
    wall.mesh.clear();
  }

  void move_bodies() {
    for (Body& body : scene_.bodies) {
      const Index index = listed_body_in(parent_, body);
      if (index == none || body.position != written_.bodies[index].position) continue;
      const Body& was = written_.bodies[index];
      const Body& now = present_.bodies[index];
      body.position = now.position;
      go_on(body.angle, was.angle, now.angle);
      if (!body.shape_name.empty()) go_on(body.orientation, was.orientation, now.orientation);
      if (body.fixed) continue;
      go_on(body.velocity, was.velocity, now.velocity);
      go_on(body.spin, was.spin, now.spin);
    }
  }

  void move_fastenings() {
    for (Spring& spring : scene_.springs) {
      const Index index = table_called(written_.springs, spring.name);
      if (index != none && fastening_keys(spring) == fastening_keys(written_.springs[index]))
        fastening_keys(spring) = fastening_keys(present_.springs[index]);
    }
    for (Joint& joint : scene_.joints) {
      const Index index = table_called(written_.joints, joint.name);
      if (index == none) continue;
      const Joint& was = written_.joints[index];
      if (joint.kind != was.kind || joint.at != was.at || fastening_keys(joint) != fastening_keys(was)) continue;
      const Joint& now = present_.joints[index];
      fastening_keys(joint) = fastening_keys(now);
      joint.at = now.at;
      go_on(joint.length, was.length, now.length);
    }
  }

  Scene& scene_;
  const Parent& parent_;
  const Scene& written_;
  const Scene& present_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> inherit_tables(Scene& scene) {
  if (scene.run.from.empty()) return {};
  if (!scene.parent) refuse(scene, {"run"}, "from", "this file has not been read. Call load_imports first.");
  if (const int theirs = scene.parent->written.dimensions; theirs != scene.dimensions) {
    refuse(
        scene, {"run"}, "from",
        fmt::format("{0} has dimensions = {1}, and this scene has not. Set dimensions = {1}.", scene.run.from, theirs));
  }
  name_the_unnamed(scene);
  return Heir(scene, *scene.parent).inherit();
}

Index bond_table_in(const Parent& parent, const Scene& scene, std::size_t index) {
  const Bond& own = scene.bonds[index];
  if (comes_later(scene, own.stage)) return none;
  const auto is_alike = [&](const Bond& other) {
    return std::is_permutation(own.between.begin(), own.between.end(), other.between.begin()) &&
           own.pairs == other.pairs;
  };
  // Tables that join the same bodies are paired off in order.
  auto earlier = std::count_if(scene.bonds.begin(), scene.bonds.begin() + static_cast<std::ptrdiff_t>(index),
                               [&](const Bond& other) { return !comes_later(scene, other.stage) && is_alike(other); });
  for (Index theirs = 0; theirs < parent.present.bonds.size(); ++theirs) {
    const Bond& other = parent.present.bonds[theirs];
    if (other.stage.empty() && is_alike(other) && earlier-- == 0) return theirs;
  }
  return none;
}

Index listed_body_in(const Parent& parent, const Body& body) {
  const std::size_t index = parent.world->names.find(body.name).value_or(none);
  if (index >= parent.written.bodies.size()) return none;
  // Any two scenes may have a body1, so such a name alone does not make them one.
  const bool is_same = !number_in_name(body.name, "body") || body.position == parent.written.bodies[index].position ||
                       body.position == parent.present.bodies[index].position;
  return is_same ? static_cast<Index>(index) : none;
}

}  // namespace carom
