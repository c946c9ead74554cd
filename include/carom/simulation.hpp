#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/body_force.hpp"
#include "carom/bytes.hpp"
#include "carom/error.hpp"
#include "carom/event.hpp"
#include "carom/ranks.hpp"
#include "carom/scene.hpp"
#include "carom/summary.hpp"
#include "carom/value.hpp"
#include "carom/wall_map.hpp"

namespace carom {

/// How a scene is run. None of this changes the motion.
struct Options {
  int threads = 0;               ///< the most to use; 0 for every core
  bool record_events = false;    ///< keep collisions for `take_events`
  bool record_searches = false;  ///< and with each, the probes of `bisect`
  double memory = 0;             ///< refuse a scene that needs more bytes than this; 0 for no limit
  Ranks* ranks = nullptr;        ///< processes to share the bodies among; they must outlast the simulation
  /// Called often while bodies are placed, which can take long. It may throw, to give that up.
  void (*while_placing)() = nullptr;
};

/// One body at one moment.
struct BodyState {
  Vec position;
  Vec velocity;
  Vec spin;
  double diameter = 0;
  double mass = 0;
  double angle = 0;             ///< in radians anticlockwise, and never wrapped; 0 unless `Layout::has_angles`
  double inertia = 0;           ///< of a clump, the least of its principal moments
  Quaternion orientation = {};  ///< not turned, unless `Layout::has_orientations`
  Vec principal_inertia = {};   ///< least first. They are all `inertia`, unless it is a clump
  Vec angular_momentum = {};    ///< about its centre

  /// With that of its spin.
  [[nodiscard]] double kinetic_energy() const;
};

/// Where things are and what they look like, for drawing.
struct Layout {
  /// A wall at rest. `Simulation::wall_pose` says where it has moved to.
  struct Wall {
    std::string name;
    Vec point;          ///< on a plane, or on the axis of a circle or cylinder
    Vec normal;         ///< of a plane; else zero
    Vec axis;           ///< of a circle or cylinder
    double radius = 0;  ///< above 0 for those alone
    /// Of a mesh. A polyline's segments are triangles whose last two corners are the same; a curve is many short ones.
    std::vector<Triangle> triangles;
  };
  struct Look {
    Shape shape = Shape::block;
    bool fixed = false;
    std::string color;
    std::string material = "default";
    /// Empty if it is round. Else its boundary, anticlockwise about the centre of mass, with arcs as short segments.
    /// To place a point, multiply it by the body's diameter, turn it by its angle, and add its position.
    std::vector<Vec> outline;
    std::string shape_name;  ///< of its `[shape.NAME]`
    /// Empty unless it is a clump. They are placed as an outline's points are, by the body's orientation.
    std::vector<ClumpSphere> spheres;
  };
  /// The part of a box that is in a cylinder, or all of it if the radius is 0.
  struct Probe {
    std::string name;
    Vec min;  ///< infinite where it has no side
    Vec max;
    Vec center;
    Vec axis;  ///< of length 1; along z in 2D
    double radius = 0;
  };

  Vec min;  ///< of the box; infinite where it has no side
  Vec max;
  Vec period;  ///< 0 along an axis that is not periodic
  std::vector<Wall> walls;
  std::vector<Look> looks;
  std::vector<std::uint32_t> look_of;  ///< for each body
  bool has_angles = false;             ///< they are followed in a plane that has a shape, a thrust or an angle
  bool has_orientations = false;       ///< they are followed in a space that has a clump
  double shear_offset = 0;             ///< how far along x the periodic image above has slid
  // The flow of a box that moves, which the bodies' velocities include. It is 0 at the box's centre.
  Vec strain_rate;
  double shear_rate = 0;
  std::vector<Probe> probes;
};

/// A wall is turned by `angle` about the line through `pivot` along `axis`, and then moved by `shift`.
struct WallPose {
  bool is_present = true;
  Vec pivot;
  Vec axis;
  double angle = 0;
  Vec shift;
  double cycles = 0;  ///< of its vibration, so far
  Vec sliding = {};   ///< a loaded wall's velocity along its force
};

/// One joint at one moment. Each array has its `from` end, and then its `to` end.
struct JointPose {
  std::string name;  ///< empty for a weld that came of `stick`
  JointKind kind = JointKind::rod;
  bool holds = true;                                 ///< false once it is cut, or a side of it has gone
  std::array<Vec, 2> ends;                           ///< both of a bead's are its centre
  std::array<std::optional<std::size_t>, 2> bodies;  ///< none for a fixed point or a wall
  std::array<Vec, 2> arms;                           ///< from each body's centre to its end
  std::optional<std::size_t> wall;
  double length = 0;  ///< of a rod or a rope
};

/// One bond that holds, at one moment.
struct BondPose {
  std::array<std::size_t, 2> bodies{};  ///< the earlier, and then the later
  std::array<Vec, 2> ends;              ///< the second is where the beam leads, even past a periodic side
  double radius = 0;
  std::size_t table = 0;  ///< its place in `Scene::bonds`
};

/// Where a time to go to is asked for, this stands for the end of a scene's last stage, which may not be known yet.
inline constexpr double end_of_stages = std::numeric_limits<double>::infinity();

/// A scene in motion. Looking at it, and advancing in pieces, never change the result. A copy is a snapshot.
/// One object serves one thread at a time, even for reading.
class Simulation {
 public:
  /// Checks the scene and places its bodies. Throws InputError.
  explicit Simulation(Scene scene, const Options& options = {});
  Simulation(const Simulation& other);
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(const Simulation& other);
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Moves on by `duration`, or to the moment `time`. Throws RunError if the run fails.
  void advance(double duration);
  void advance_to(double time);

  /// Moves toward `time` for some milliseconds at most, so that the caller stays responsive. True once it is there.
  bool advance_toward(double time);

  /// The scene's `run.duration`, or the latest that its stages can end. That comes nearer as their conditions are met.
  /// Past it, a run goes on as in its last stage.
  [[nodiscard]] std::optional<double> end() const;
  /// The time that a goal stands for at present: itself, unless it is `end_of_stages`.
  [[nodiscard]] double time_of(double goal) const;
  /// The place in `Scene::stages` of the one under way; their count once they are over.
  [[nodiscard]] std::size_t stage() const;
  /// Whether it is yet to start, after a StageError.
  [[nodiscard]] bool is_held_up() const;
  /// When each of those before it ended.
  [[nodiscard]] std::vector<double> stage_ends() const;

  [[nodiscard]] double time() const;
  [[nodiscard]] Summary summary() const;
  /// The warnings so far, without the cost of a summary.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// The present value at a path: a key of the summary, a body's state, or a setting of the scene.
  [[nodiscard]] Value get(std::string_view path) const;

  /// Changes a value now. The ledger books the change of energy as work, and that of momentum as external. Throws
  /// InputError and changes nothing if the value is refused, or is one for which `is_live` is false.
  void set(std::string_view path, const Value& value);
  /// False for a path that says how the scene starts, such as a fill's.
  [[nodiscard]] bool is_live(std::string_view path) const;

  /// Moves a body toward `target` by hand, pushing others aside and stopping at walls, and holds it still there until
  /// `release`. This is booked like `set`.
  void hold(std::size_t body, const Vec& target);
  /// The same by a `point` of the body, from its centre in its own axes. Where angles are followed, the body swings
  /// round behind that point as it is pulled.
  void hold(std::size_t body, const Vec& target, const Vec& point);
  void release();
  [[nodiscard]] bool is_holding() const;

  /// The scene with the changes made so far, less the bodies of its imports. Positions and velocities are the start's.
  [[nodiscard]] const Scene& scene() const;
  /// The same without the changes that its stages have made, so that it can be started again.
  [[nodiscard]] Scene unstaged_scene() const;

  /// Bodies are numbered from 0 in the order made: `[[body]]`, `run.from`, `[[import]]`, `[[fill]]`. A fill that waits
  /// for a stage adds its bodies then. They keep their numbers, so the count includes those that wait to be poured or
  /// have gone down a sink.
  [[nodiscard]] std::size_t body_count() const;
  /// How many of them one of the scene's fills has made.
  [[nodiscard]] std::size_t fill_count(std::size_t fill) const;
  [[nodiscard]] bool is_present(std::size_t index) const;
  [[nodiscard]] BodyState body(std::size_t index) const;
  [[nodiscard]] std::string body_name(std::size_t index) const;
  [[nodiscard]] std::string wall_name(std::size_t index) const;

  /// Throws InputError if there is no body of that name.
  [[nodiscard]] std::size_t body_index(const std::string& name) const;

  [[nodiscard]] Layout layout() const;
  [[nodiscard]] WallPose wall_pose(std::size_t index) const;
  /// One for each mesh or polyline that has `map`, `refine` or a `wear_coefficient`, even if it has been taken away.
  [[nodiscard]] std::vector<WallMap> wall_maps() const;
  /// For each body, the summed sizes of the normal forces on it now.
  [[nodiscard]] std::vector<double> contact_loads() const;
  /// Every force now on the bodies that can move, in order of body. A body's add up to its mass times its acceleration.
  /// A hard hit is an impulse, and is not among them. Throws InputError in a run on several ranks.
  [[nodiscard]] std::vector<BodyForce> forces() const;
  /// The springs' part of the potential energy.
  [[nodiscard]] double spring_energy() const;
  /// Where a spring's two ends are now.
  [[nodiscard]] std::array<Vec, 2> spring_ends(std::size_t index) const;
  /// From the centres of its bodies to those ends.
  [[nodiscard]] std::array<Vec, 2> spring_arms(std::size_t index) const;
  /// The scene's joints in order, and then the welds of the bodies that have stuck.
  [[nodiscard]] std::vector<JointPose> joints() const;
  /// In order of their bodies.
  [[nodiscard]] std::vector<BondPose> bonds() const;

  /// Every contact, bond and weld that carries a force now, in order of their bodies. A hard hit is an impulse, and is
  /// not among them.
  [[nodiscard]] std::vector<ContactPoint> network() const;
  /// On cells of about that size, or else of three mean diameters. Throws InputError if they would be too many.
  [[nodiscard]] FieldGrid fields(std::optional<double> cell = {}) const;
  /// Of the bodies that are not fixed, out to `reach`, or else to five mean diameters. It is empty if they do not
  /// spread along every axis. Throws InputError if `reach` is more than half their spread.
  [[nodiscard]] RadialDistribution rdf(std::optional<double> reach = {}, std::size_t shells = 200) const;

  /// The collisions that have ended since the last call.
  std::vector<Event> take_events();
  /// The soft contacts that `take_events` cannot give yet, as they stand now.
  [[nodiscard]] std::vector<Event> open_events() const;

  /// Writes all that the run needs in order to go on, as docs/checkpoint-format.md describes. Throws RunError if it has
  /// failed.
  void save(const ByteSink& sink) const;
  /// What `save` wrote, in this release or an earlier one. It goes on with the same bits, whatever the options. Throws
  /// InputError if the bytes are damaged or newer; they have no checksum, so not all damage can be seen.
  static Simulation restore(ByteSource& source, const Options& options = {});
  /// The same two, in memory.
  [[nodiscard]] std::string to_bytes() const;
  static Simulation from_bytes(std::string_view bytes, const Options& options = {});

 private:
  friend std::shared_ptr<const Parent> as_parent(const Simulation& simulation);
  struct State;
  explicit Simulation(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace carom
