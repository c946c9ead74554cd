#include "scene/keys/fields.hpp"

#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/stages.hpp"

namespace carom {
namespace {

using Fields = std::vector<Field>;
using enum Effect;
constexpr auto required = Field::required;
constexpr auto synonym = Field::synonym;

Fields top_fields(Scene& scene, std::size_t /*index*/) {
  return {
      {"format", label, accessor::whole(scene.format, 1, limits::newest_format), "The version of the file format."},
      {"dimensions", label, accessor::dimensions(scene.dimensions),
       "1: blocks on a track. 2: discs and shapes. 3: spheres and clumps.", required},
      {"title", label, accessor::text(scene.title), "Heads the summary."},
      {"about", label, accessor::text(scene.about), "A sentence on what the scene shows."},
  };
}

Fields run_fields(Scene& scene, std::size_t /*index*/) {
  RunSettings& run = scene.run;
  return {
      {"duration", label, accessor::number(run.duration, not_negative),
       "Simulated time. Needed unless there are stages, or `--until` gives it."},
      {"contacts", parameter, accessor::word(run.contacts, {"hard", "soft"}),
       "Impulses at exact instants, or a spring force while bodies overlap."},
      {"locate", parameter, accessor::word(run.locate, {"predict", "bisect"}),
       "Hard: solve for the instant of contact, or step, back up and search for it."},
      {"step", parameter, accessor::number(run.step, positive),
       "The time step of soft contacts and of bisect. Chosen if left out."},
      {"warmup", averaging, accessor::number(run.warmup, not_negative),
       "Pressure and wall forces are averaged from this time on."},
      {"seed", start, accessor::whole(run.seed, 0, 1e15), "Starts the random numbers of fills."},
      {"from", file, accessor::text(run.from),
       "A checkpoint, which is only read. Its bodies start this scene, with their contacts' histories and bonds."},
  };
}

Fields world_fields(Scene& scene, std::size_t /*index*/) {
  WorldSettings& world = scene.world;
  const int dimensions = scene.dimensions;
  return {
      {"min", geometry, accessor::corner(world.min, dimensions),
       "The box's low corner, with walls `xmin`, `ymin` and `zmin`."},
      {"max", geometry, accessor::corner(world.max, dimensions),
       "Its high corner. A component of `inf` leaves that side out."},
      {"boundary", geometry, accessor::boundary(world.boundary, dimensions), "Past an open side a body flies on."},
      {"gravity", parameter, accessor::vector(world.gravity, dimensions), "The acceleration of every free body."},
      {"drag", parameter, accessor::number(world.drag, not_negative), "Every body feels the force −drag·v."},
      {"attraction", parameter, accessor::number(world.attraction, not_negative),
       "G: every pair attracts with G·m₁·m₂/r²."},
      {"strain_rate", parameter, accessor::vector(world.strain_rate, dimensions),
       "Soft: each periodic side grows as exp(rate × time), about the box's centre."},
      {"shear_rate", parameter, accessor::number(world.shear_rate, any_number),
       "Soft: Lees–Edwards shear, in which vx grows with y and is 0 at mid-height."},
      {"pressure", parameter, accessor::by_axis(world.pressure, dimensions),
       "Soft: each periodic side that has no strain rate moves to hold this stress. With 0 it stays."},
      {"shear_offset", geometry, accessor::number(world.shear_offset, any_number),
       "Soft: how far along x the image above has slid at the start."},
  };
}

/// A bridge on a surface that repels its liquid would push, which Willett's fit does not cover.
constexpr Range wetting{0, 1.5707963267948966, "radians, from 0 to 1.57"};
constexpr Range poisson{-0.99, 0.5, "a number from -0.99 to 0.5"};

Fields contact_fields(Scene& scene, std::size_t /*index*/) {
  ContactSettings& contact = scene.contact;
  return {
      {"restitution", parameter, accessor::number(contact.restitution, zero_to_one),
       "Parting speed over closing speed. Soft contacts go no lower than 0.02."},
      {"friction", parameter, accessor::number(contact.friction, not_negative),
       "Coulomb's coefficient. It makes bodies spin."},
      {"tangential_restitution", parameter, accessor::number(contact.tangential_restitution, zero_to_one),
       "Hard: an impact multiplies the slip by minus this, if friction allows."},
      {"law", parameter, accessor::word(contact.law, {"linear", "hertz"}),
       "Soft: force = stiffness × overlap, or Hertz–Mindlin from the materials' moduli. If left out, Hertz's where "
       "there are moduli and no stiffness."},
      {"stiffness", parameter, accessor::number(contact.stiffness, positive),
       "Soft, linear law. If left out, chosen to keep overlap near 1% of the smallest diameter."},
      {"tangential_stiffness", parameter, accessor::number(contact.tangential_stiffness, positive),
       "Soft, linear law. 2/7 of `stiffness` if left out."},
      {"rolling_friction", parameter, accessor::number(contact.rolling_friction, not_negative),
       "Rolling meets a torque of at most this × reduced radius × normal force."},
      {"twisting_friction", parameter, accessor::number(contact.twisting_friction, not_negative),
       "Soft, 3D: spin about the normal meets a torque of at most this × reduced radius × normal force."},
      {"surface_energy", parameter, accessor::number(contact.surface_energy, not_negative),
       "Soft, Hertz law: γ of JKR. A neck forms at touch, and pulls at most 3π × γ × reduced radius."},
      {"cohesion", parameter, accessor::number(contact.cohesion, not_negative),
       "Soft: simplified JKR. A pull of this × the area of the circle where the surfaces cross."},
      {"bridge.volume", parameter, accessor::number(contact.bridge.volume, not_negative),
       "Soft: the liquid in the bridge that forms at each touch."},
      {"bridge.surface_tension", parameter, accessor::number(contact.bridge.surface_tension, not_negative),
       "Of that liquid."},
      {"bridge.contact_angle", parameter, accessor::number(contact.bridge.contact_angle, wetting),
       "Where it meets a surface. 0 if left out."},
      {"stick", parameter, accessor::truth(contact.stick), "What hits is welded from then on."},
      {"slack", geometry, accessor::number(contact.slack, not_negative),
       "Bodies touch as if each diameter were this much less."},
  };
}

Fields pair_fields(Scene& scene, std::size_t index) {
  MaterialPair& pair = scene.pairs[index];
  constexpr std::string_view usual = "That of `[contact]` if left out.";
  return {
      {"between", parameter, accessor::two_names(pair.between), "The materials, in either order. Walls are of `wall`.",
       required},
      {"restitution", parameter, accessor::number(pair.restitution, zero_to_one), usual},
      {"friction", parameter, accessor::number(pair.friction, not_negative), usual},
      {"tangential_restitution", parameter, accessor::number(pair.tangential_restitution, zero_to_one), usual},
      {"stiffness", parameter, accessor::number(pair.stiffness, positive), usual},
      {"tangential_stiffness", parameter, accessor::number(pair.tangential_stiffness, positive), usual},
      {"rolling_friction", parameter, accessor::number(pair.rolling_friction, not_negative), usual},
      {"twisting_friction", parameter, accessor::number(pair.twisting_friction, not_negative), usual},
      {"surface_energy", parameter, accessor::number(pair.surface_energy, not_negative), usual},
      {"cohesion", parameter, accessor::number(pair.cohesion, not_negative), usual},
      {"bridge.volume", parameter, accessor::number(pair.bridge.volume, not_negative), usual},
      {"bridge.surface_tension", parameter, accessor::number(pair.bridge.surface_tension, not_negative), usual},
      {"bridge.contact_angle", parameter, accessor::number(pair.bridge.contact_angle, wetting), usual},
      {"stick", parameter, accessor::truth(pair.stick), usual},
  };
}

Fields bond_fields(Scene& scene, std::size_t index) {
  Bond& bond = scene.bonds[index];
  return {
      {"between", start, accessor::two_names_or_none(bond.between),
       "Soft: the materials that it bonds, in either order. All, if left out."},
      {"gap", start, accessor::number(bond.gap, not_negative),
       "Bodies whose surfaces start no farther apart than this are bonded."},
      {"pairs", start, accessor::pairs_of_names(bond.pairs), "In place of those two keys: the bodies to bond."},
      {"youngs_modulus", parameter, accessor::number(bond.youngs_modulus, positive),
       "Of a round beam from centre to centre, which starts unstrained.", required},
      {"poisson_ratio", parameter, accessor::number(bond.poisson_ratio, poisson), "Gives its stiffness in twisting."},
      {"radius_ratio", start, accessor::number(bond.radius_ratio, positive),
       "Its radius, over the smaller of the two bodies'."},
      {"damping_ratio", parameter, accessor::number(bond.damping_ratio, zero_to_one),
       "Of its own vibrations. Rigid motion is not damped."},
      {"tensile_strength", parameter, accessor::number(bond.tensile_strength, positive),
       "It breaks when F/A + M·r/I passes this. Never, if left out."},
      {"shear_strength", parameter, accessor::number(bond.shear_strength, positive),
       "Or when shear/A + T·r/J passes this."},
      {"stage", start, accessor::name(bond.stage), "It bonds the bodies as they stand when this stage starts."},
  };
}

Fields material_fields(Scene& scene, std::size_t index) {
  Material& material = scene.materials[index];
  return {
      {"density", start, accessor::number(material.density, positive), "Mass for each unit of length, area or volume."},
      {"youngs_modulus", start, accessor::number(material.youngs_modulus, positive),
       "The Hertz law needs it for every body. A wall without one is rigid."},
      {"poisson_ratio", start, accessor::number(material.poisson_ratio, poisson), "For the Hertz law."},
      {"color", start, accessor::color(material.color), "For drawing."},
  };
}

Fields shape_fields(Scene& scene, std::size_t index) {
  NamedShape& shape = scene.shapes[index];
  return {
      {"size", geometry, accessor::rectangle(shape.size, scene.dimensions), "For a rectangle."},
      {"points", geometry, accessor::points(shape.points),
       "For an outline, wound either way. The last point leads back to the first."},
      {"radii", geometry, accessor::numbers(shape.radii),
       "One for each edge of `points`: 0 is straight, above 0 the shorter arc that turns left, below 0 right."},
      {"spheres", geometry, accessor::spheres(shape.spheres),
       "Soft, 3D: a clump. Its mass and inertia are those of their union."},
      {"file", file, accessor::text(shape.file),
       "The same from a file such as an import takes, relative to the scene."},
      {"mesh", file, accessor::text(shape.mesh),
       "Or a closed STL or OBJ mesh, which is filled with spheres. Mass and inertia are the mesh's."},
      {"scale", file, accessor::number(shape.scale, positive), "Multiplies the lengths in the file or the mesh."},
      {"count", file, accessor::whole(shape.count, 1, limits::clump_spheres), "The most spheres that fill the mesh."},
      {"solid.volume", geometry, accessor::number(shape.solid.volume, positive),
       "Of a solid that `spheres` stand for. Mass and inertia are then the solid's."},
      {"solid.center", geometry, accessor::vector(shape.solid.center, 3), "Its centre of mass."},
      {"solid.inertia", geometry, accessor::tensor(shape.solid.inertia),
       "Its tensor's xx, yy, zz, xy, xz and yz about that centre, at a density of 1."},
  };
}

/// A named shape has a size of its own.
Field::Need need_of_diameter(const std::string& shape_name) { return shape_name.empty() ? required : Field::optional; }

Fields body_fields(Scene& scene, std::size_t index) {
  Body& body = scene.bodies[index];
  const int dimensions = scene.dimensions;
  return {
      {"name", start, accessor::name(body.name), "`body1`, `body2`, … if left out."},
      {"position", motion, accessor::vector(body.position, dimensions), "Of the centre of mass.", required},
      {"velocity", motion, accessor::vector(body.velocity, dimensions), "At the start."},
      {"spin", motion, accessor::spin(body.spin, dimensions),
       "Radians per unit time. In 2D one number, anticlockwise."},
      {"angle", motion, accessor::angle(body.angle, dimensions), "In 2D: radians anticlockwise, never wrapped."},
      {"orientation", motion, accessor::orientation(body.orientation, dimensions),
       "Of a clump: the quaternion that turns it from the axes in which it is written."},
      {"diameter", geometry, accessor::diameter(body.diameter),
       "The size. A named shape is scaled to the area or volume of that disc or sphere, and needs none.",
       need_of_diameter(body.shape_name)},
      {"width", geometry, accessor::diameter(body.diameter), "In place of `diameter`.", synonym},
      {"radius", geometry, accessor::radius(body.diameter), "In place of `diameter`.", synonym},
      {"mass", matter, accessor::number(body.mass, positive), "Density × size if left out."},
      {"shape", parameter, accessor::shape(body.shape, body.shape_name),
       "Gives the size and the moment of inertia. By `dimensions` if left out."},
      {"material", parameter, accessor::name(body.material),
       "Gives the density, the moduli, and the `[[pair]]` tables that apply."},
      {"color", parameter, accessor::color(body.color), "For drawing."},
      {"fixed", parameter, accessor::truth(body.fixed), "A fixed body never moves."},
      {"force", parameter, accessor::vector(body.force, dimensions), "A steady force on its centre, booked as work."},
      {"thrust", parameter, accessor::vector(body.thrust, dimensions),
       "The same in the body's own axes, so that it turns with it. In 3D, for a clump alone."},
      {"torque", parameter, accessor::spin(body.torque, dimensions),
       "A steady torque. In 2D one number, anticlockwise."},
  };
}

Fields spring_fields(Scene& scene, std::size_t index) {
  Spring& spring = scene.springs[index];
  return {
      {"name", start, accessor::name(spring.name), "`spring1`, `spring2`, … if left out."},
      {"from", parameter, accessor::spring_end(spring.from, scene.dimensions), "A `[[body]]`, or a fixed point.",
       required},
      {"to", parameter, accessor::spring_end(spring.to, scene.dimensions), "The other end.", required},
      {"stiffness", parameter, accessor::number(spring.stiffness, not_negative), "Force for each unit of stretch.",
       required},
      {"length", parameter, accessor::number(spring.length, not_negative), "At rest.", required},
      {"damping", parameter, accessor::number(spring.damping, not_negative),
       "Force for each unit of the rate of stretch."},
      {"pulls", parameter, accessor::truth(spring.pulls), "If false it only pushes, like a plunger."},
      {"from_point", start, accessor::vector(spring.from_point, scene.dimensions),
       "Where it is fastened, from the body's centre, in its own axes. The place turns with the body."},
      {"to_point", start, accessor::vector(spring.to_point, scene.dimensions), "The same for the other end."},
  };
}

Fields joint_fields(Scene& scene, std::size_t index) {
  Joint& joint = scene.joints[index];
  const int dimensions = scene.dimensions;
  return {
      {"name", start, accessor::name(joint.name), "`joint1`, `joint2`, … if left out."},
      {"kind", start, accessor::word(joint.kind, joint_words()),
       "A hinge, a fixed distance, a greatest distance, a centre kept on a wall, or no motion at all.", required},
      {"from", start, accessor::spring_end(joint.from, dimensions),
       "A `[[body]]`, or a fixed point. A bead's names a wall, and a weld's may.", required},
      {"to", start, accessor::spring_end(joint.to, dimensions), "The other end.", required},
      {"from_point", start, accessor::vector(joint.from_point, dimensions), "As for a spring."},
      {"to_point", start, accessor::vector(joint.to_point, dimensions), "As for a spring."},
      {"length", geometry, accessor::number(joint.length, positive),
       "Of a rod or a rope. As at the start if left out."},
      {"at", start, accessor::vector(joint.at, dimensions),
       "Where a pin or a weld joins two bodies at the start. Midway between them if left out."},
      {"until", geometry, accessor::number(joint.until, not_negative), "When it is cut. Never, if left out."},
  };
}

Fields wall_fields(Scene& scene, std::size_t index) {
  Wall& wall = scene.walls[index];
  const int dimensions = scene.dimensions;
  const Field::Need of_plane = is_plane(wall) ? required : Field::optional;
  return {
      {"name", start, accessor::name(wall.name), "`wall1`, `wall2`, … if left out."},
      {"point", geometry, accessor::vector(wall.point, dimensions), "For a plane: any point of it.", of_plane},
      {"normal", geometry, accessor::vector(wall.normal, dimensions), "For a plane: points to the bodies' side.",
       of_plane},
      {"center", geometry, accessor::vector(wall.center, dimensions),
       "For the inside of a circle, or of an endless cylinder."},
      {"radius", geometry, accessor::number(wall.radius, positive), "Of the circle or cylinder."},
      {"axis", geometry, accessor::vector(wall.axis, dimensions), "The cylinder's direction."},
      {"points", geometry, accessor::points(wall.points),
       "For a two-sided polyline, in 2D. Repeat the first point to close it."},
      {"radii", geometry, accessor::numbers(wall.radii),
       "One for each edge of `points`: 0 is straight, above 0 the shorter arc that turns left, below 0 right."},
      {"smooth", geometry, accessor::truth(wall.smooth), "A cubic spline through `points`."},
      {"mesh", file, accessor::text(wall.mesh),
       "Soft, 3D: a two-sided mesh from an STL or OBJ file, relative to the scene."},
      {"triangles", geometry, accessor::triangles(wall.triangles), "Soft, 3D: a mesh written out, in place of a file."},
      {"scale", geometry, accessor::number(wall.scale, positive), "Multiplies the mesh's coordinates."},
      {"offset", geometry, accessor::vector(wall.offset, dimensions), "Then is added to them."},
      {"material", parameter, accessor::name(wall.material), "What it is made of."},
      {"velocity", parameter, accessor::vector(wall.velocity, dimensions),
       "Across a plane it makes a piston; along it, a belt."},
      {"rotate.center", parameter, accessor::vector(wall.rotate.center, dimensions),
       "What it turns about, and its torque is taken about. If left out, a round wall's `center`, or else the origin."},
      {"rotate.axis", parameter, accessor::vector(wall.rotate.axis, dimensions),
       "That axis's direction, in 3D. A cylinder's own if left out."},
      {"rotate.rate", parameter, accessor::number(wall.rotate.rate, any_number),
       "Radians per unit time, anticlockwise."},
      {"vibrate.amplitude", parameter, accessor::vector(wall.vibrate.amplitude, dimensions),
       "It moves by amplitude × sin(2π × frequency × time)."},
      {"vibrate.frequency", parameter, accessor::number(wall.vibrate.frequency, not_negative), "Cycles per unit time."},
      {"start", parameter, accessor::number(wall.start, any_number),
       "When it begins to move. Below 0, it is already on its way."},
      {"until", parameter, accessor::number(wall.until, not_negative), "When it is taken away. Never, if left out."},
      {"stage", start, accessor::name(wall.stage),
       "It appears when this stage starts, and its `start` and `until` count from then."},
      {"force", parameter, accessor::vector(wall.force, dimensions),
       "Soft: loads it. It is free to slide along this, and feels no gravity."},
      {"mass", parameter, accessor::number(wall.mass, positive),
       "Of a loaded wall. That of all the bodies if left out."},
      {"surface_velocity", parameter, accessor::vector(wall.surface_velocity, dimensions),
       "Soft: a belt. The wall stays, and its surface runs at this speed, the top run this way."},
      {"motion", file, accessor::text(wall.motion), "Soft: a CSV file of time and displacement, which it follows."},
      {"waypoints", parameter, accessor::waypoints(wall.waypoints, dimensions),
       "Soft: those rows written out, in place of a file."},
      {"wear_coefficient", parameter, accessor::number(wall.wear_coefficient, not_negative),
       "Soft: Archard's volume worn for each unit of normal force × slip."},
      {"map", parameter, accessor::truth(wall.map),
       "Soft: keeps the load on each facet. `refine`, `wear_coefficient` and `--walls` imply it."},
      {"refine", parameter, accessor::number(wall.refine, positive),
       "Cuts the facets of that map until no edge is longer than this. The motion stays the same."},
  };
}

constexpr Range some_share{limits::smallest_positive, 1, "a number above 0, and at most 1"};

Fields fill_fields(Scene& scene, std::size_t index) {
  Fill& fill = scene.fills[index];
  const int dimensions = scene.dimensions;
  return {
      {"count", start, accessor::whole(fill.count, 0, limits::bodies),
       "How many bodies. A pour with an `until` needs none.", is_counted(fill) ? required : Field::optional},
      {"total_mass", start, accessor::number(fill.total_mass, positive), "In place of `count`: the mass of them all."},
      {"packing", start, accessor::number(fill.packing, some_share),
       "In place of `count`: the share of the region that they take up."},
      {"diameter", start, accessor::size_range(fill.diameter),
       "A range is drawn from uniformly. A named shape needs none.",
       has_sieve(fill) ? Field::optional : need_of_diameter(fill.shape_name)},
      {"sieve.sizes", start, accessor::numbers(fill.sieve.sizes), "In place of `diameter`: those of a sieve analysis."},
      {"sieve.passing", start, accessor::numbers(fill.sieve.passing),
       "The share of the mass that is finer than each, from 0 to 1 or to 100. It is linear in the logarithm between."},
      {"min", start, accessor::vector(fill.min, dimensions), "The region's low corner. The box's if left out."},
      {"max", start, accessor::vector(fill.max, dimensions), "The region's high corner. The box's if left out."},
      {"cylinder.center", start, accessor::vector(fill.cylinder.center, dimensions),
       "Narrows the region to a cylinder through this point, or in 2D a circle."},
      {"cylinder.axis", start, accessor::vector(fill.cylinder.axis, dimensions), "Its direction, in 3D."},
      {"cylinder.radius", start, accessor::number(fill.cylinder.radius, positive), "Its radius."},
      {"rate", parameter, accessor::number(fill.rate, positive),
       "Soft: pours so many bodies per unit time, not all at once."},
      {"mass_rate", parameter, accessor::number(fill.mass_rate, positive), "In place of `rate`: so much mass."},
      {"start", parameter, accessor::number(fill.start, not_negative), "When pouring begins."},
      {"until", parameter, accessor::number(fill.until, not_negative), "When it ends. Once all are in, if left out."},
      {"pattern", start, accessor::word(fill.pattern, {"random", "lattice"}),
       "The lattice is even, hexagonal or face-centred cubic, stretched over the region."},
      {"temperature", start, accessor::number(fill.temperature, not_negative),
       "T: Gaussian velocities with no net momentum and kinetic energy dimensions·count·T/2."},
      {"velocity", start, accessor::vector(fill.velocity, dimensions), "Added to every body."},
      {"mass", start, accessor::number(fill.mass, positive), "Of each body. Density × size if left out."},
      {"shape", start, accessor::shape(fill.shape, fill.shape_name), "As for a body. Named ones are turned at random."},
      {"material", start, accessor::name(fill.material), "As for a body."},
      {"color", start, accessor::color(fill.color), "For drawing."},
      {"fixed", start, accessor::truth(fill.fixed), "Its bodies never move, as in a rough floor."},
      {"stage", start, accessor::name(fill.stage), "It is placed, or begins to pour, when this stage starts."},
  };
}

Fields sink_fields(Scene& scene, std::size_t index) {
  Sink& sink = scene.sinks[index];
  return {
      {"name", start, accessor::name(sink.name), "`sink1`, `sink2`, … if left out."},
      {"min", geometry, accessor::corner(sink.min, scene.dimensions), "Soft: a body whose centre enters is removed.",
       required},
      {"max", geometry, accessor::corner(sink.max, scene.dimensions), "The high corner. Components may be `inf`.",
       required},
  };
}

Fields probe_fields(Scene& scene, std::size_t index) {
  Probe& probe = scene.probes[index];
  const int dimensions = scene.dimensions;
  return {
      {"name", label, accessor::name(probe.name), "Its readings are `probes.NAME.count` and so on."},
      {"min", start, accessor::corner(probe.min, dimensions), "The region's low corner. The box's if left out."},
      {"max", start, accessor::corner(probe.max, dimensions), "The high corner, likewise. Components may be `inf`."},
      {"cylinder.center", start, accessor::vector(probe.cylinder.center, dimensions),
       "Narrows the region to a cylinder through this point, or in 2D a circle."},
      {"cylinder.axis", start, accessor::vector(probe.cylinder.axis, dimensions), "Its direction, in 3D."},
      {"cylinder.radius", start, accessor::number(probe.cylinder.radius, positive), "Its radius."},
      {"material", start, accessor::name(probe.material), "It sees only bodies of this material. All, if left out."},
      {"cell", start, accessor::number(probe.cell, positive),
       "The side of the samples that `mixing` compares. If left out, each has some twenty bodies."},
  };
}

Fields import_fields(Scene& scene, std::size_t index) {
  Import& import = scene.imports[index];
  Import::Headings& columns = import.columns;
  return {
      {"file", file, accessor::text(import.file),
       "CSV, `x y z r` text, LAMMPS data or dump, or XYZ, relative to the scene.", required},
      {"scale", file, accessor::number(import.scale, positive),
       "Multiplies the file's positions, sizes, velocities and box."},
      {"diameter", file, accessor::number(import.diameter, positive), "For a file with no sizes. It is not scaled."},
      {"shape", file, accessor::shape(import.shape, import.shape_name),
       "If left out, a density in a LAMMPS file is a sphere's, in 2D too."},
      {"material", file, accessor::name(import.material),
       "Type N takes the material `typeN` instead, if the scene has it."},
      {"fixed", start, accessor::truth(import.fixed), "Its bodies never move, whatever velocities the file gives."},
      {"columns.x", file, accessor::text(columns.x),
       "The heading of the column that gives x, where the usual ones do not serve."},
      {"columns.y", file, accessor::text(columns.y), "The same for y."},
      {"columns.z", file, accessor::text(columns.z), "The same for z."},
      {"columns.vx", file, accessor::text(columns.vx), "The same for the velocity along x."},
      {"columns.vy", file, accessor::text(columns.vy), "The same for the velocity along y."},
      {"columns.vz", file, accessor::text(columns.vz), "The same for the velocity along z."},
      {"columns.wx", file, accessor::text(columns.wx), "The same for the spin about x."},
      {"columns.wy", file, accessor::text(columns.wy), "The same for the spin about y."},
      {"columns.wz", file, accessor::text(columns.wz), "The same for the spin about z."},
      {"columns.angle", file, accessor::text(columns.angle), "The same for the angle, in 2D."},
      {"columns.qw", file, accessor::text(columns.qw), "The same for w of a clump's orientation."},
      {"columns.qx", file, accessor::text(columns.qx), "The same for x of a clump's orientation."},
      {"columns.qy", file, accessor::text(columns.qy), "The same for y of a clump's orientation."},
      {"columns.qz", file, accessor::text(columns.qz), "The same for z of a clump's orientation."},
      {"columns.diameter", file, accessor::text(columns.diameter), "The same for the size, as a diameter."},
      {"columns.radius", file, accessor::text(columns.radius), "The same for the size, as a radius."},
      {"columns.mass", file, accessor::text(columns.mass), "The same for the mass."},
      {"columns.density", file, accessor::text(columns.density), "The same for the density."},
      {"columns.id", file, accessor::text(columns.id), "The same for the order of the bodies."},
      {"columns.material", file, accessor::text(columns.material), "The same for the material or type."},
      {"columns.shape", file, accessor::text(columns.shape), "The same for the name of the shape."},
      {"columns.name", file, accessor::text(columns.name), "The same for the body's name."},
      {"columns.frame", file, accessor::text(columns.frame), "The same for what tells a table's frames apart."},
      {"columns.ignore", file, accessor::headings(columns.ignore), "Columns to leave out, with no warning."},
  };
}

Fields stage_fields(Scene& scene, std::size_t index) {
  Stage& stage = scene.stages[index];
  return {
      {"name", start, accessor::name(stage.name), "`stage1`, `stage2`, … if left out."},
      {"duration", staging, accessor::number(stage.duration, not_negative),
       "How long it lasts, at most. Stages run in order, in place of `run.duration`.", required},
      {"set", staging, accessor::settings(stage.set), "What changes at its start, as one edit."},
      {"until", staging, accessor::condition(stage.until), "Ends it early, once this holds."},
      {"hold", staging, accessor::number(stage.hold, not_negative), "For how long `until` must hold without a break."},
      {"warmup", staging, accessor::number(stage.warmup, not_negative),
       "Averages start afresh this long after its start."},
  };
}

Fields view_fields(Scene& scene, std::size_t /*index*/) {
  ViewSettings& view = scene.view;
  return {
      {"speed", label, accessor::number(view.speed, positive), "Simulated time for each second in the lab."},
      {"graph", label, accessor::paths(view.graph), "The first graph: the path along x, then those along y."},
      {"controls", label, accessor::paths(view.controls), "The sliders. Chosen from the scene if left out."},
      {"color", label, accessor::word(view.color, {"material", "speed", "force"}),
       "What the bodies' colours show at first."},
      {"class", label, accessor::truth(view.is_for_class), "Opens in the class view, paused."},
      {"topic", label, accessor::text(view.topic), "Where the gallery lists a built-in scene."},
      {"show", label,
       accessor::words(
           view.show, {"values", "velocity", "momentum", "centre", "forces", "diagram", "energy", "collisions", "graph",
                       "frame", "trails", "ruler", "protractor", "chains", "probes", "load"}),
       "The switches that are on at first."},
      {"photogates", label, accessor::beams(view.photogates, scene.dimensions),
       "The photogates that stand at first: the two ends of each beam, or on a track one number."},
  };
}

Fields units_fields(Scene& scene, std::size_t /*index*/) {
  return {
      {"length", label, accessor::unit(scene.units.length), R"(Such as "m". Units are labels, and convert nothing.)"},
      {"mass", label, accessor::unit(scene.units.mass), R"(Such as "kg".)"},
      {"time", label, accessor::unit(scene.units.time), R"(Such as "s". The other units follow from these three.)"},
  };
}

Fields question_fields(Scene& scene, std::size_t index) {
  Question& question = scene.questions[index];
  return {
      {"ask", label, accessor::text(question.ask),
       "What the student reads. A path in braces, as in `{A.mass}`, shows its value at the start.", required},
      {"answer", label, accessor::path(question.answer), "The number that the engine measures.", required},
      {"take", label, accessor::word(question.take, {"value", "change", "rise", "max", "min"}),
       "Its value at the end, that less its first, its greatest less its first, its greatest, or its least."},
      {"time", label, accessor::number(question.time, not_negative),
       "The end of the measurement. The run's `duration` if left out."},
      {"when", label, accessor::path(question.when), "Ends it sooner: as this value first gets to `reaches`."},
      {"reaches", label, accessor::number(question.reaches, any_number), "The value that `when` waits for."},
      {"occurrence", label, accessor::whole(question.occurrence, 1, 1000),
       "Waits until `when` has got there this many times."},
      {"measured_from", label, accessor::number(question.measured_from, any_number),
       "Is taken off the answer, as the edge of a table is off the place where a ball lands."},
      {"tolerance", label, accessor::number(question.tolerance, zero_to_one),
       "A reply is right within this share of the answer."},
      {"margin", label, accessor::number(question.margin, not_negative), "Or within this much of it, if that is more."},
      {"predict", label, accessor::truth(question.predict),
       "Holds the clock until it is answered. If false, the student may run the scene and measure."},
      {"hide", label, accessor::paths(question.hide), "Sliders and students' values to hide until then."},
  };
}

Fields range_fields(Scene& scene, std::size_t index) {
  ValueRange& range = scene.ranges[index];
  return {
      {"path", label, accessor::path(range.path), "A number of the scene that differs from student to student.",
       required},
      {"min", label, accessor::number(range.min, any_number), "Its least value.", required},
      {"max", label, accessor::number(range.max, any_number), "No value is above this.", required},
      {"step", label, accessor::number(range.step, positive), "The values lie this far apart.", required},
  };
}

TableKind single(std::string_view key, decltype(TableKind::fields) fields) {
  return {key, TableKind::single, [](const Scene&) { return std::size_t{1}; }, [](Scene&) {}, nullptr, fields};
}

template <auto Tables>
TableKind many(std::string_view key, TableKind::Form form, decltype(TableKind::fields) fields) {
  TableKind kind = single(key, fields);
  kind.form = form;
  kind.count = [](const Scene& scene) { return (scene.*Tables).size(); };
  kind.add = [](Scene& scene) { (scene.*Tables).emplace_back(); };
  if constexpr (requires(Scene scene) { (scene.*Tables)[0].name; }) {
    kind.name = [](Scene& scene, std::size_t index) { return &(scene.*Tables)[index].name; };
  }
  return kind;
}

}  // namespace

const std::vector<TableKind>& table_kinds() {
  static const std::vector<TableKind> kinds{
      single("", top_fields),
      single("units", units_fields),
      single("run", run_fields),
      single("world", world_fields),
      single("contact", contact_fields),
      many<&Scene::materials>("material", TableKind::named, material_fields),
      many<&Scene::pairs>("pair", TableKind::repeated, pair_fields),
      many<&Scene::shapes>("shape", TableKind::named, shape_fields),
      many<&Scene::bodies>("body", TableKind::repeated, body_fields),
      many<&Scene::springs>("spring", TableKind::repeated, spring_fields),
      many<&Scene::joints>("joint", TableKind::repeated, joint_fields),
      many<&Scene::bonds>("bond", TableKind::repeated, bond_fields),
      many<&Scene::walls>("wall", TableKind::repeated, wall_fields),
      many<&Scene::fills>("fill", TableKind::repeated, fill_fields),
      many<&Scene::imports>("import", TableKind::repeated, import_fields),
      many<&Scene::sinks>("sink", TableKind::repeated, sink_fields),
      many<&Scene::stages>("stage", TableKind::repeated, stage_fields),
      many<&Scene::probes>("probe", TableKind::repeated, probe_fields),
      single("view", view_fields),
      many<&Scene::questions>("question", TableKind::repeated, question_fields),
      many<&Scene::ranges>("range", TableKind::repeated, range_fields),
  };
  return kinds;
}

}  // namespace carom
