#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "carom/value.hpp"
#include "carom/vec.hpp"

// A scene is plain data: one struct for each table of a scene file, one member for each key. docs/scenes.md gives
// the meaning of each. An empty optional is a key left out, for which Carom chooses a value.

namespace carom {

enum class Contacts : std::uint8_t { hard, soft };
enum class Locate : std::uint8_t { predict, bisect };
enum class Boundary : std::uint8_t { wall, periodic, open };
enum class Law : std::uint8_t { linear, hertz };
enum class Shape : std::uint8_t { block, disc, sphere };
enum class Pattern : std::uint8_t { random, lattice };
enum class Coloring : std::uint8_t { material, speed, force };

/// `[run]`: how long, and by which method.
struct RunSettings {
  std::optional<double> duration;
  Contacts contacts = Contacts::hard;
  Locate locate = Locate::predict;
  std::optional<double> step;
  double warmup = 0;
  std::int64_t seed = 1;
  std::string from;
};

/// A run at one moment, for another scene to start from.
struct Parent;

/// `[world]`: the box and the forces that act everywhere.
struct WorldSettings {
  std::optional<Vec> min;
  std::optional<Vec> max;
  std::array<Boundary, 3> boundary{};
  Vec gravity;
  double drag = 0;
  double attraction = 0;
  Vec strain_rate;
  double shear_rate = 0;
  Vec pressure;  ///< along each axis; 0 leaves that side alone
  double shear_offset = 0;
};

/// A liquid bridge, which forms at touch. There is none without a volume.
struct Bridge {
  std::optional<double> volume;
  std::optional<double> surface_tension;
  std::optional<double> contact_angle;
};

/// `[contact]`: what happens where two things touch.
struct ContactSettings {
  double restitution = 1;
  std::optional<Law> law;
  std::optional<double> stiffness;
  double slack = 0;
  double friction = 0;
  double tangential_restitution = 0;
  std::optional<double> tangential_stiffness;
  double rolling_friction = 0;
  bool stick = false;
  double twisting_friction = 0;
  double surface_energy = 0;
  double cohesion = 0;
  Bridge bridge = {};
};

/// `[[pair]]`: what differs from `[contact]` where two materials touch.
struct MaterialPair {
  std::array<std::string, 2> between;
  std::optional<double> restitution;
  std::optional<double> friction;
  std::optional<double> tangential_restitution;
  std::optional<double> stiffness;
  std::optional<double> tangential_stiffness;
  std::optional<double> rolling_friction;
  std::optional<bool> stick;
  std::optional<double> twisting_friction;
  std::optional<double> surface_energy;
  std::optional<double> cohesion;
  Bridge bridge = {};
};

/// `[[bond]]`: a beam between each two bodies that are close at the start.
struct Bond {
  std::array<std::string, 2> between;  ///< empty for all materials
  double gap = 0;
  std::vector<std::array<std::string, 2>> pairs;  ///< of bodies' names, in place of those two
  std::optional<double> youngs_modulus;           ///< it must be given
  double poisson_ratio = 0.3;
  double radius_ratio = 1;
  double damping_ratio = 0.1;
  std::optional<double> tensile_strength;
  std::optional<double> shear_strength;
  std::string stage = {};  ///< the one that it waits for, if any
};

/// `[material.NAME]`
struct Material {
  std::string name;
  double density = 1;
  std::string color;
  std::optional<double> youngs_modulus;
  double poisson_ratio = 0.3;
};

/// One sphere of a clump.
struct ClumpSphere {
  Vec centre;
  double radius = 0;

  friend bool operator==(const ClumpSphere&, const ClumpSphere&) = default;
};

/// Of the solid that a clump's spheres stand for. Without a volume, that is their union.
struct MassProperties {
  std::optional<double> volume;
  Vec center;                   ///< of mass, among the spheres as they are written
  std::vector<double> inertia;  ///< the tensor's xx, yy, zz, xy, xz and yz about that, at a density of 1
};

/// What `load_imports` makes of a shape's file or mesh.
struct LoadedShape {
  std::vector<ClumpSphere> spheres;
  MassProperties solid;
  // Of a mesh, as in a ShapeFit.
  double covered = 0;
  double gap = 0;
};

/// `[shape.NAME]`. In 2D: a rectangle of some `size`, or the outline through `points`. In 3D: a clump of `spheres`, of
/// those in a `file`, or of those that fill a `mesh`.
struct NamedShape {
  std::string name;
  std::optional<Vec> size;
  std::vector<Vec> points;
  std::vector<double> radii;

  std::vector<ClumpSphere> spheres;
  std::string file;
  std::string mesh;
  double scale = 1;
  std::int64_t count = 20;
  MassProperties solid = {};
  std::shared_ptr<const LoadedShape> loaded = nullptr;
};

/// `[[body]]`: one block, disc, sphere or named shape.
struct Body {
  std::string name;
  Vec position;
  Vec velocity;
  Vec spin;
  double diameter = 0;  ///< 0 leaves a named shape as large as it is written
  std::optional<double> mass;
  std::optional<Shape> shape;
  std::string material = "default";
  std::string color;
  bool fixed = false;

  std::string shape_name;  ///< the key `shape`, where it names one of `Scene::shapes`
  std::optional<double> angle;
  Vec force = {};
  Vec thrust = {};
  Vec torque = {};  ///< like `spin`, it is along z in 2D
  std::optional<Quaternion> orientation;
};

/// `[[spring]]`: each end is a fixed point or a body's name.
struct Spring {
  using End = std::variant<Vec, std::string>;
  std::string name;
  End from;
  End to;
  double stiffness = 0;
  double length = 0;
  double damping = 0;
  bool pulls = true;
  Vec from_point;  ///< from the body's centre, in its own axes: the world's, turned by its `angle`
  Vec to_point;
};

enum class JointKind : std::uint8_t { pin, rod, rope, bead, weld };

/// `[[joint]]`: its ends are those of a spring, but that a bead's `from` names a wall.
struct Joint {
  std::string name;
  JointKind kind = JointKind::rod;
  Spring::End from;
  Spring::End to;
  Vec from_point;
  Vec to_point;
  std::optional<double> length;
  std::optional<Vec> at;
  std::optional<double> until;
};

using Triangle = std::array<Vec, 3>;

/// One row of a wall's table of motion.
struct Waypoint {
  double time = 0;
  Vec displacement;
};

/// `[[wall]]`: a plane, unless it is given another shape.
struct Wall {
  struct Rotation {
    std::optional<Vec> center;
    std::optional<Vec> axis;
    double rate = 0;
  };
  struct Vibration {
    Vec amplitude;
    double frequency = 0;
  };

  std::string name;
  Vec point;
  Vec normal;  ///< bodies stay on this side
  std::string material = "wall";

  // The inside of a circle or a cylinder.
  std::optional<Vec> center;
  std::optional<double> radius;
  std::optional<Vec> axis;

  // Two-sided walls.
  std::vector<Vec> points;
  std::vector<Triangle> triangles;
  std::string mesh;
  double scale = 1;
  Vec offset;
  std::shared_ptr<const std::vector<Triangle>> mesh_triangles;  ///< filled in by `load_imports`

  Vec velocity;
  Rotation rotate;
  Vibration vibrate;
  double start = 0;
  std::optional<double> until;

  // These bend a polyline.
  std::vector<double> radii;
  bool smooth = false;

  std::string stage = {};  ///< the one that it waits for, if any
  Vec force = {};
  std::optional<double> mass = std::nullopt;
  Vec surface_velocity = {};
  std::string motion = {};
  std::vector<Waypoint> waypoints = {};
  std::shared_ptr<const std::vector<Waypoint>> motion_waypoints = nullptr;  ///< filled in by `load_imports`
  double wear_coefficient = 0;
  bool map = false;
  std::optional<double> refine = std::nullopt;
};

/// `[[fill]]`: many bodies, none overlapping.
struct Fill {
  struct Cylinder {
    Vec center;
    std::optional<Vec> axis;
    std::optional<double> radius;  ///< there is no cylinder without one
  };
  /// The share of the mass that is finer than each size. Both are empty where there is none.
  struct Sieve {
    std::vector<double> sizes;
    std::vector<double> passing;
  };

  std::int64_t count = 0;
  std::array<double, 2> diameter{};  ///< the smallest and the largest; zeros leave a named shape as it is written
  std::optional<Vec> min;
  std::optional<Vec> max;
  Pattern pattern = Pattern::random;
  double temperature = 0;
  Vec velocity;
  std::optional<double> mass;
  std::optional<Shape> shape;
  std::string material = "default";
  std::string color;
  Cylinder cylinder;
  std::optional<double> rate;
  std::string shape_name;  ///< as a body's
  std::string stage = {};  ///< the one that it waits for, if any

  Sieve sieve = {};
  std::optional<double> total_mass;
  std::optional<double> packing;
  std::optional<double> mass_rate;
  double start = 0;
  std::optional<double> until;
  bool fixed = false;
};

/// `[[sink]]`: removes the bodies whose centres enter it.
struct Sink {
  Vec min;
  Vec max;
  std::string name = {};
};

/// `[[probe]]`: measures the bodies whose centres are in a region.
struct Probe {
  std::string name;
  std::optional<Vec> min;
  std::optional<Vec> max;
  Fill::Cylinder cylinder;
  std::string material;  ///< empty for all
  std::optional<double> cell;
};

/// The bodies of another program's file, in order of id. A column that the file lacks is empty.
struct Packing {
  std::vector<Vec> position;
  std::vector<Vec> velocity;
  std::vector<Vec> spin;
  std::vector<double> diameter;
  std::vector<double> density;
  std::vector<double> mass;
  std::vector<int> type;  ///< N takes the material typeN, and -N the material `labels[N - 1]`
  std::optional<Vec> min;
  std::optional<Vec> max;

  std::vector<std::string> name;                    ///< empty for a body with none; it may end after the last one
  std::vector<std::string> labels;                  ///< the types that are words
  std::optional<std::array<Boundary, 3>> boundary;  ///< `load_imports` gives it to a scene that has none
  bool density_is_of_spheres = true;                ///< else of the scene's natural shape
  std::vector<std::string> warnings;
  std::vector<double> angle;
  std::vector<int> shape;                ///< N takes `shape_names[N - 1]`, and 0 the import's own
  std::vector<std::string> shape_names;  ///< each as the key `shape` would give it
  std::vector<Quaternion> orientation;
};

/// `[[import]]`: bodies from a file.
struct Import {
  /// The file's own heading for each quantity. Where it is empty, the usual headings apply.
  struct Headings {
    std::string x, y, z, vx, vy, vz, wx, wy, wz;
    std::string diameter, radius, mass, density, id, material, name, frame;
    std::vector<std::string> ignore;
    std::string angle;
    std::string shape;
    std::string qw, qx, qy, qz;

    bool operator==(const Headings&) const = default;
  };

  std::string file;
  double scale = 1;
  std::optional<double> diameter;
  std::optional<Shape> shape;
  std::string material = "default";
  std::shared_ptr<const Packing> packing;  ///< filled in by `load_imports`
  Headings columns;
  std::string shape_name;  ///< as a body's
  bool fixed = false;
};

/// `[view]`: how the lab first shows the scene.
struct ViewSettings {
  double speed = 1;
  std::vector<std::string> graph;
  std::vector<std::string> controls;
  Coloring color = Coloring::material;
  bool is_for_class = false;  ///< the key `class`
  std::string topic;
  std::vector<std::string> show;
  std::vector<std::array<Vec, 2>> photogates;  ///< the ends of each beam, which on a track are the same
};

/// `[units]`: what the scene's numbers are in. They are labels, and convert nothing.
struct Units {
  std::string length;
  std::string mass;
  std::string time;
};

enum class Take : std::uint8_t { value, change, rise, max, min };

/// `[[question]]`: a number for a student to predict, and how the engine measures it.
struct Question {
  std::string ask;
  std::string answer;
  Take take = Take::value;
  std::optional<double> time;
  std::string when;
  double reaches = 0;
  double tolerance = 0.02;
  double margin = 0;
  bool predict = true;
  std::vector<std::string> hide;
  std::int64_t occurrence = 1;
  double measured_from = 0;
};

/// `[[range]]`: a value that differs from student to student.
struct ValueRange {
  std::string path;
  double min = 0;
  double max = 0;
  double step = 0;
};

/// A value for a path.
struct Setting {
  std::string path;
  Value value;
};

/// `[[stage]]`: one part of a run.
struct Stage {
  std::string name;
  double duration = 0;
  std::vector<Setting> set = {};  ///< all made as one edit, at its start
  std::string until = {};         ///< such as "energy.kinetic < 0.01"
  double hold = 0;
  double warmup = 0;
};

/// Where a key was given, for error messages: a file and line, or an option such as `--set`.
struct Origin {
  std::string source;
  int line = 0;
};

struct Scene {
  std::int64_t format = 1;
  int dimensions = 0;
  std::string title;
  std::string about;
  RunSettings run;
  WorldSettings world;
  ContactSettings contact;
  std::vector<Material> materials;
  std::vector<Body> bodies;
  std::vector<Spring> springs;
  std::vector<Wall> walls;
  std::vector<Fill> fills;
  std::vector<Import> imports;
  ViewSettings view;

  std::string file;                       ///< where it was read from, if from a file
  std::map<std::string, Origin> origins;  ///< empty for a scene built in code

  std::vector<MaterialPair> pairs;
  std::vector<Sink> sinks;
  std::vector<Joint> joints;
  std::vector<NamedShape> shapes;
  Units units;
  std::vector<Question> questions;
  std::vector<ValueRange> ranges;
  std::vector<Bond> bonds;
  std::vector<Stage> stages;
  std::vector<Probe> probes;
  std::shared_ptr<const Parent> parent;  ///< what `load_imports` makes of `run.from`

  /// The value at a path such as `world.drag` or `block1.position.x`. Throws InputError if there is none.
  [[nodiscard]] Value get(std::string_view path) const;

  /// Changes the value at a path, or throws InputError and changes nothing. Errors name `source` as the place.
  void set(std::string_view path, const Value& value, const std::string& source = {});
};

/// Reads a scene from TOML text in UTF-8. Errors name `source` as the file.
Scene parse_scene(std::string_view text, const std::string& source = "scene");

/// The scene as the text of a scene file, without the keys that have their default values.
std::string to_toml(Scene scene);

/// A scene that is built into the program.
struct BuiltInScene {
  std::string_view name;
  std::string_view text;
};

/// All built-in scenes, the default one first.
const std::vector<BuiltInScene>& built_in_scenes();

/// The text of one built-in scene. Throws InputError if there is none of that name.
std::string_view built_in_text(std::string_view name);

/// Every key of a scene file with its default, range and meaning, as Markdown tables.
std::string scene_reference();

}  // namespace carom
