#pragma once

#include "carom/scene.hpp"
#include "scene/keys/fields.hpp"

namespace carom {

class NamedShapes;

/// Names whatever is unnamed, and refuses a scene whose keys are missing, out of range or at odds with each other.
/// Faults that only show once bodies are placed are found by the world.
void check_scene(Scene& scene);

/// The material of that name. "default" and "wall" exist without being declared. Null if there is none.
const Material* find_material(const Scene& scene, const std::string& name);

/// The law of soft contacts. Moduli mean Hertz's, unless a stiffness or a law says otherwise.
Law law_of(const Scene& scene);

/// Whether that law takes its stiffness from the materials.
bool takes_moduli(const Scene& scene);

/// Where nothing says what it is made of and the scene has one material, that is what the bodies are made of. Refuses
/// to choose among several.
void use_only_material(Scene& scene);
/// Before the periodic sides are moved: a probe that reaches one is made to go on reaching it.
void open_probes_at_sides(Scene& scene);

inline bool is_mesh(const Wall& wall) { return !wall.mesh.empty() || !wall.triangles.empty(); }
inline bool is_round(const Wall& wall) { return wall.center || wall.radius; }
inline bool is_plane(const Wall& wall) { return !is_round(wall) && wall.points.empty() && !is_mesh(wall); }
inline bool has_facets(const Wall& wall) { return is_mesh(wall) || !wall.points.empty(); }
inline bool is_mapped(const Wall& wall) {
  return has_facets(wall) && (wall.map || wall.refine || wall.wear_coefficient > 0);
}
/// Those of its file, once that is read, or else its own.
inline const std::vector<Waypoint>& waypoints_of(const Wall& wall) {
  return !wall.motion.empty() && wall.motion_waypoints ? *wall.motion_waypoints : wall.waypoints;
}

inline bool has_length(JointKind kind) { return kind == JointKind::rod || kind == JointKind::rope; }
inline const std::vector<std::string>& joint_words() {
  static const std::vector<std::string> words{"pin", "rod", "rope", "bead", "weld"};
  return words;
}
inline std::string_view word_for(JointKind kind) { return joint_words()[static_cast<std::size_t>(kind)]; }

// The parts of check_scene that its files share.

void check_named_shapes(const Scene& scene);
void check_clump(const Scene& scene, const TableId& table);
void check_cohesion_and_bonds(const Scene& scene);
/// Refuses a shape that a table's bodies cannot have. It is `round`, or has a `name`, or neither.
void check_shape_of(const Scene& scene, const TableId& table, std::optional<Shape> round, const std::string& name,
                    const NamedShapes& shapes);
/// Refuses a radius that is too small for its edge. The last edge may lead back to the first point.
void check_arcs(const Scene& scene, const TableId& table, const std::vector<Vec>& points,
                const std::vector<double>& radii);
void check_deforming_box(const Scene& scene);
void check_wall_shapes(const Scene& scene);
void check_springs_and_joints(const Scene& scene);
void check_probes(const Scene& scene);
void check_walls(const Scene& scene);
void check_wall_drives(const Scene& scene, const TableId& table);
void check_material(const Scene& scene, const TableId& table, std::string_view key, const std::string& name);
/// For something round, or turning: it needs an axis in 3D, and only there.
void check_axis(const Scene& scene, const TableId& table, std::string_view key, const std::optional<Vec>& axis);
void need_soft_contacts(const Scene& scene, const TableId& table, std::string_view key, std::string_view what);

}  // namespace carom
