#include "support/random_scene.hpp"

#include <algorithm>
#include <cmath>

#include "math/random.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

class Maker {
 public:
  Maker(int dimensions, std::uint64_t seed) : random_(seed), dimensions_(dimensions) {}

  Scene make() {
    scene_.dimensions = dimensions_;
    has_piston_ = one_in(6);
    count_ = has_piston_ ? whole(1, 4) : (one_in(8) ? whole(9, 30) : whole(1, 8));
    add_rules();
    add_box();
    if (has_piston_) add_piston();
    if (!has_piston_ && dimensions_ > 1) add_walls();
    for (int attempt = 0; attempt < 400 && static_cast<int>(scene_.bodies.size()) < count_; ++attempt) try_body();
    add_forces();
    return scene_;
  }

  Scene make_pressed() {
    scene_.dimensions = dimensions_;
    count_ = one_in(8) ? whole(6, 12) : whole(1, 5);
    side_ = 3 + std::pow(2.0 * count_, 1.0 / dimensions_);
    scene_.world.min = Vec{};
    scene_.world.max = vector(side_, side_);
    scene_.materials.push_back({.name = "other"});
    scene_.contact.restitution = one_in(3) ? 0 : between(0, 0.6);
    scene_.contact.friction = friction();
    scene_.contact.rolling_friction = one_in(3) ? spread(0.01, 0.3) : 0;
    if (one_in(10)) scene_.pairs.push_back({.between = {"other", one_in(2) ? "wall" : "default"}, .stick = true});
    is_driven_ = scene_.pairs.empty() && one_in(5);
    if (is_driven_) add_driving_wall();
    if (!is_driven_ && dimensions_ == 2) add_curve();
    if (!is_driven_ && dimensions_ == 3) add_walls();
    for (int attempt = 0; attempt < 400 && static_cast<int>(scene_.bodies.size()) < count_; ++attempt) try_body();
    for (int more = is_driven_ || one_in(3) ? 0 : whole(1, 4); more > 0; --more) try_joint();
    add_forces();
    for (Spring& spring : scene_.springs) {
      spring.pulls = !one_in(3);
      spring.to_point = fastening();
    }
    scene_.world.gravity[dimensions_ - 1] = -spread(5, 50);
    return scene_;
  }

 private:
  double between(double low, double high) { return random_.uniform(low, high); }
  double spread(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
  int whole(int low, int high) { return static_cast<int>(between(low, high + 1)); }
  bool one_in(int n) { return whole(1, n) == 1; }
  double share() { return one_in(4) ? 1 : (one_in(5) ? 0 : between(0, 1)); }
  double friction() { return one_in(3) ? 0 : spread(0.02, 2); }
  std::string material() { return one_in(3) ? "other" : "default"; }
  [[nodiscard]] bool is_periodic(int axis) const { return scene_.world.boundary[axis] == Boundary::periodic; }

  Vec vector(double low, double high) {
    Vec v;
    for (int axis = 0; axis < dimensions_; ++axis) v[axis] = between(low, high);
    return v;
  }

  [[nodiscard]] Vec without_periodic_part(Vec v) const {
    for (int axis = 0; axis < dimensions_; ++axis) v[axis] = is_periodic(axis) ? 0 : v[axis];
    return v;
  }

  void add_rules() {
    scene_.contact.restitution = share();
    scene_.contact.friction = friction();
    scene_.contact.tangential_restitution = one_in(2) ? 0 : share();
    scene_.contact.slack = one_in(8) ? between(0, 0.1) : 0;
    scene_.materials.push_back({.name = "other"});
    for (const char* partner : {"default", "other", "wall"}) {
      if (one_in(4)) scene_.pairs.push_back({{"other", partner}, share(), friction(), share()});
    }
  }

  void add_box() {
    side_ = 2.05 + (one_in(4) && count_ < 4 ? 0 : std::pow(count_ / between(0.3, 1), 1.0 / dimensions_));
    if (has_piston_) side_ = count_ + 3;
    scene_.world.min = Vec{};
    scene_.world.max = vector(side_, side_);
    for (int axis = has_piston_ ? 1 : 0; axis < dimensions_; ++axis) {
      if (one_in(4)) scene_.world.boundary[axis] = one_in(3) ? Boundary::open : Boundary::periodic;
    }
  }

  /// It leaves room for all the bodies in a row.
  void add_piston() {
    Wall piston{.point = {0.01}, .normal = {1}, .material = material()};
    piston.velocity = one_in(2) ? Vec{between(-1, 2)} : vector(-1, 2);
    if (one_in(3)) piston.start = between(0, 0.5);
    if (one_in(3)) piston.until = between(0.5, 1);
    scene_.walls.push_back(piston);
  }

  void add_walls() {
    const Vec middle = vector(side_ / 2, side_ / 2);
    for (int more = one_in(2) ? 0 : whole(1, 3); more > 0; --more) {
      Wall wall{.material = material()};
      const int form = whole(0, dimensions_ == 2 ? 3 : 1);
      const Vec direction = without_periodic_part(vector(-1, 1));
      const bool is_closed = without_periodic_part(middle) == middle;
      if (form == 0 && direction != Vec{}) {
        wall.normal = direction;
        wall.point = middle - between(0.3, 0.5) * side_ / norm(direction) * direction;
        const Vec belt = dimensions_ == 2 ? Vec{-direction.y, direction.x} : cross(direction, vector(-1, 1));
        if (one_in(4)) wall.velocity = belt;
      } else if (form == 1) {
        wall.center = middle;
        wall.radius = between(0.35, 0.49) * side_;
        if (dimensions_ == 3) wall.axis = is_closed && one_in(2) ? direction : Vec{0, 0, 1};
      } else if (form > 1) {
        for (int points = whole(2, 5); points > 0; --points) wall.points.push_back(vector(0, side_));
        if (one_in(2)) wall.points[1].y = wall.points[0].y;
      } else {
        continue;
      }
      if (one_in(5)) wall.until = between(0, 1);
      scene_.walls.push_back(wall);
    }
  }

  void add_curve() {
    Wall wall{.name = "curve", .smooth = one_in(2)};
    const int edges = whole(1, 6);
    for (int i = 0; i <= edges; ++i) wall.points.push_back({side_ * i / edges, between(0, 0.4) * side_});
    for (int i = 0; i < edges && !wall.smooth; ++i) {
      const double chord = norm(wall.points[i + 1] - wall.points[i]);
      wall.radii.push_back(one_in(4) ? 0 : (one_in(3) ? -1 : 1) * chord * spread(0.5, 4));
    }
    scene_.walls.push_back(wall);
  }

  /// A drum or a shaken floor. Neither can squeeze bodies that are not tied.
  void add_driving_wall() {
    scene_.contact.friction = std::min(scene_.contact.friction, 0.9);  // more would lock a body in a corner
    Wall wall;
    if (dimensions_ > 1 && one_in(2)) {
      wall = {.center = vector(side_ / 2, side_ / 2), .radius = 0.49 * side_};
      if (dimensions_ == 3) wall.axis = Vec{1};
      wall.rotate.rate = between(-4, 4);
    } else {
      wall.normal[dimensions_ - 1] = 1;
      wall.point[dimensions_ - 1] = 0.3;
      wall.vibrate = {vector(-0.2, 0.2), spread(0.3, 3)};
    }
    scene_.walls.push_back(wall);
  }

  Vec fastening() { return dimensions_ > 1 && one_in(3) ? vector(-0.2, 0.2) : Vec{}; }

  void try_joint() {
    const int last = static_cast<int>(scene_.bodies.size()) - 1;
    const Body& body = scene_.bodies[whole(0, last)];
    const Body& other = scene_.bodies[whole(0, last)];
    const bool is_anchored = &other == &body || one_in(3);
    Joint joint{.kind = static_cast<JointKind>(whole(0, 4)), .from = other.name, .to = body.name};
    const Vec far_end = is_anchored ? body.position + vector(-1.5, 1.5) : other.position;
    if (is_anchored) joint.from = far_end;
    // A second joint between two bodies could lock them in a straight line, where forces are infinite.
    const auto is_twin = [&](const Joint& old) {
      return (old.from == joint.from && old.to == joint.to) || (old.from == joint.to && old.to == joint.from);
    };
    if (std::any_of(scene_.joints.begin(), scene_.joints.end(), is_twin)) return;
    const Scene before = scene_;
    if (joint.kind == JointKind::bead) {
      const Vec& place = body.position;
      joint.from = scene_.walls
                       .emplace_back(Wall{.name = "wire" + std::to_string(scene_.walls.size()),
                                          .points = {place - vector(0.3, 2), place, place + Vec{1, between(-1, 1)}},
                                          .smooth = one_in(2)})
                       .name;
    } else if (joint.kind == JointKind::rod || joint.kind == JointKind::rope) {
      joint.to_point = fastening();
      if (joint.kind == JointKind::rope && one_in(2)) joint.length = norm(far_end - body.position) + between(0.4, 1);
    }
    if (one_in(8)) joint.until = between(0, 2);
    scene_.joints.push_back(joint);
    if (refusal([&] { const Simulation trial(scene_); }) != "accepted") scene_ = before;
  }

  /// Some bodies start on the floor or against the last one, and some at rest.
  void try_body() {
    Body body{.name = "b" + std::to_string(scene_.bodies.size()), .position = vector(0, side_)};
    body.diameter = one_in(2) ? 1 : between(0.3, 1);
    body.mass = one_in(2) ? 1 : spread(0.03, 30);
    body.material = material();
    const double slack = scene_.contact.slack;
    if (one_in(4)) {
      body.position[dimensions_ - 1] = (body.diameter - slack) / 2;
    } else if (one_in(4) && !scene_.bodies.empty()) {
      const Body& last = scene_.bodies.back();
      Vec way = vector(-1, 1);
      if (one_in(2)) (way = {})[whole(0, dimensions_ - 1)] = 1;
      body.position = last.position + ((last.diameter + body.diameter) / 2 - slack) / norm(way) * way;
    }
    body.fixed = !has_piston_ && !is_driven_ && !scene_.bodies.empty() && one_in(10);
    if (!body.fixed && !one_in(4)) body.velocity = vector(-3, 3);
    if (!body.fixed && dimensions_ > 1 && one_in(2))
      body.spin = dimensions_ == 2 ? Vec{0, 0, between(-9, 9)} : vector(-9, 9);
    if (dimensions_ == 2 && one_in(4)) body.shape = Shape::sphere;

    scene_.bodies.push_back(body);
    if (refusal([&] { const Simulation trial(scene_); }) != "accepted") scene_.bodies.pop_back();
  }

  void add_forces() {
    if (!one_in(4)) scene_.world.gravity[dimensions_ - 1] = -spread(1, 50);
    if (one_in(4)) scene_.world.gravity += vector(-10, 10);
    if (one_in(6)) scene_.world.drag = spread(0.01, 3);
    const Vec everywhere = vector(1, 1);
    if (count_ < 5 && without_periodic_part(everywhere) == everywhere && one_in(10)) scene_.world.attraction = 1;

    const int last = static_cast<int>(scene_.bodies.size()) - 1;
    for (int more = last >= 0 && one_in(4) ? whole(1, 3) : 0; more > 0; --more) {
      Spring spring{.from = vector(0, side_), .to = scene_.bodies[whole(0, last)].name};
      spring.stiffness = spread(0.3, 100);
      spring.length = one_in(4) ? 0 : between(0, side_);
      spring.damping = one_in(4) ? spread(0.01, 3) : 0;
      const Spring::End other = scene_.bodies[whole(0, last)].name;
      if (one_in(2) && other != spring.to) spring.from = other;
      scene_.springs.push_back(spring);
    }
  }

  Random random_;
  int dimensions_;
  int count_ = 0;
  bool has_piston_ = false;
  bool is_driven_ = false;
  double side_ = 0;
  Scene scene_;
};

}  // namespace

Scene random_scene(int dimensions, std::uint64_t seed) { return Maker(dimensions, seed).make(); }

Scene pressed_scene(int dimensions, std::uint64_t seed) { return Maker(dimensions, seed).make_pressed(); }

Scene in_units(Scene scene, const Units& units) {
  const auto [length, time, mass, origin] = units;
  const auto move = [&](Vec& point) { point = units.length * (point + units.origin); };
  WorldSettings& world = scene.world;
  if (world.min) move(*world.min);
  if (world.max) move(*world.max);
  world.gravity = length / (time * time) * world.gravity;
  world.drag *= mass / time;
  world.attraction *= length * length * length / (mass * time * time);
  scene.contact.slack *= length;
  for (Body& body : scene.bodies) {
    move(body.position);
    body.velocity = length / time * body.velocity;
    body.spin = body.spin / time;
    body.diameter *= length;
    body.mass = mass * body.mass.value_or(0);
  }
  for (Spring& spring : scene.springs) {
    if (Vec* anchor = std::get_if<Vec>(&spring.from)) move(*anchor);
    spring.stiffness *= mass / (time * time);
    spring.length *= length;
    spring.damping *= mass / time;
  }
  for (Wall& wall : scene.walls) {
    if (wall.normal != Vec{}) move(wall.point);
    if (wall.center) move(*wall.center);
    if (wall.radius) *wall.radius *= length;
    for (Vec& point : wall.points) move(point);
    wall.velocity = length / time * wall.velocity;
    wall.start *= time;
    if (wall.until) *wall.until *= time;
  }
  return scene;
}

}  // namespace carom::test
