#include <algorithm>
#include <span>

#include "geometry/shapes/overlap.hpp"
#include "setup/build.hpp"
#include "support/polygons.hpp"
#include "support/random_shapes.hpp"
#include "support/support.hpp"

// Random scenes of shapes under hard contacts. A failure prints its scene.

namespace carom::test {
namespace {

bool do_cross(const Vec& a, const Vec& b, const Vec& c, const Vec& d) {
  return cross(b - a, c - a).z * cross(b - a, d - a).z < 0 && cross(d - c, a - c).z * cross(d - c, b - c).z < 0;
}

/// Every edge against every other, and every corner against the box.
bool any_cross(const std::vector<Polygon>& polygons, const Layout& layout) {
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    const Polygon& own = polygons[i];
    for (std::size_t k = 0; k < own.size(); ++k) {
      if (std::max(std::abs(own[k].x), std::abs(own[k].y)) > layout.max.x) return true;
      for (const Polygon& other : std::span(polygons).first(i)) {
        for (std::size_t m = 0; m < other.size(); ++m) {
          if (do_cross(own[k], own[(k + 1) % own.size()], other[m], other[(m + 1) % other.size()])) return true;
        }
      }
    }
  }
  return false;
}

/// When bodies that fly on freely from now first cross: by small steps up to `end`, and then by halving.
double first_crossing(const Simulation& simulation, double end) {
  const Layout layout = simulation.layout();
  std::vector<BodyState> bodies;
  bodies.reserve(simulation.body_count());
  for (std::size_t i = 0; i < simulation.body_count(); ++i) bodies.push_back(simulation.body(i));
  const auto cross_at = [&](double time) {
    const double t = time - simulation.time();
    std::vector<Polygon> polygons;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const BodyState& body = bodies[i];
      for (Vec& point : polygons.emplace_back(layout.looks[layout.look_of[i]].outline))
        point = body.position + t * body.velocity + body.diameter * rotated(point, body.angle + t * body.spin.z);
    }
    return any_cross(polygons, layout);
  };
  double low = simulation.time();
  double high = low;
  while (!cross_at(high = std::min(high + 1e-3, end))) {
    if (high == end) return infinity;
    low = high;
  }
  while (high - low > 1e-12) (cross_at((low + high) / 2) ? high : low) = (low + high) / 2;
  return high;
}

TEST(TumblingPolygons, EachCollisionIsTheNextThatAPlainSearchFindsAndNoneGainsEnergy) {
  int compared = 0;
  for (int seed = 0; seed < 40; ++seed) {
    const Scene scene = tumbling_polygons(seed);
    SCOPED_TRACE(to_toml(scene));
    Simulation simulation(scene);
    double last = -2e-5;
    for (const Event& event : run(scene, 2).take_events()) {
      const double since = event.time - std::exchange(last, event.time);
      if (since < 1e-5) continue;
      const double energy = simulation.summary().energy.total;
      simulation.advance_to(std::max(event.time - 0.99 * since, 0.0));
      ASSERT_LE(simulation.summary().energy.total, energy * (1 + 1e-13));
      if (simulation.summary().touching > 0) continue;  // spin can press bodies together, and they do not fly then
      ASSERT_NEAR(first_crossing(simulation, event.time + 1e-8), event.time, 1e-9);
      ++compared;
    }
    EXPECT_LT(simulation.summary().max_overlap, 1e-12);
  }
  EXPECT_GT(compared, 400);
}

/// Turned about the origin, with all lengths scaled, and the bodies in reverse.
Scene transformed(Scene scene, double angle, double scale) {
  scene.world.min = scene.world.max = std::nullopt;
  for (int side = 0; side < 4; ++side) {
    const Vec outward = rotated({1}, angle + side * pi / 2);
    scene.walls.push_back({.point = 3 * scale * outward, .normal = -outward});
  }
  for (NamedShape& shape : scene.shapes) {
    for (Vec& point : shape.points) point = scale * point;
  }
  for (Body& body : scene.bodies) {
    body.position = scale * rotated(body.position, angle);
    body.velocity = scale * rotated(body.velocity, angle);
    body.angle = body.angle.value_or(0) + angle;
  }
  std::reverse(scene.bodies.begin(), scene.bodies.end());
  return scene;
}

TEST(TumblingPolygons, TheMotionIsTheSameWhenReorderedTurnedAndScaled) {
  for (int seed = 0; seed < 60; ++seed) {
    const Scene scene = tumbling_polygons(seed);
    SCOPED_TRACE(to_toml(scene));
    const double scale = std::pow(10.0, seed % 13 - 6);
    // Each collision magnifies rounding.
    const std::vector<Event> events = run(scene, 2).take_events();
    const double time = events.size() > 6 ? (events[5].time + events[6].time) / 2 : 2;
    const Simulation plain = run(scene, time);
    const Simulation other = run(transformed(scene, seed, scale), time);
    for (std::size_t i = 0; i < 4; ++i) {
      EXPECT_LT(norm(rotated(other.body(3 - i).position, -seed) / scale - plain.body(i).position), 1e-8);
      EXPECT_NEAR(other.body(3 - i).angle - seed, plain.body(i).angle, 1e-6);
    }
  }
}

/// By the search that checks a scene's start, which shares nothing with the solver's.
double deepest_penetration(const Simulation& simulation, const World& world) {
  const auto placed = [&](Index i) {
    const BodyState body = simulation.body(i);
    return PlacedBody{world.outline(i), body.diameter / 2, body.position, angle_in_radians(body.angle)};
  };
  double deepest = 0;
  for (Index i = 0; i < world.size(); ++i) {
    for (Index j = 0; j < i; ++j) deepest = std::max(deepest, penetration_of(placed(i), placed(j)).depth);
    for (const RigidWall& wall : world.walls)
      deepest = std::max(deepest, penetration_of(placed(i), wall, simulation.time()).depth);
  }
  return deepest;
}

TEST(FallingShapes, EachSceneFinishesWithNoOverlapAndItsBooksKept) {
  for (int seed = 0; seed < 100; ++seed) {
    const Scene scene = falling_shapes(seed);
    SCOPED_TRACE(to_toml(scene));
    const World world = build_world(scene, 0).world;
    Simulation simulation(scene);
    for (int look = 1; look <= 25; ++look) {
      ASSERT_TRUE(finishes(simulation, look / 10.0, 1000));
      ASSERT_LT(deepest_penetration(simulation, world),
                simulation.summary().guarded > 0 ? 1e-5 : (scene.walls[0].smooth ? 1e-6 : 1e-10));
    }
    const Summary summary = simulation.summary();
    EXPECT_TRUE(summary.balanced);
    EXPECT_GE(summary.energy.dissipated, 0);
    EXPECT_LT(summary.angular_momentum.value_or(Momentum{.error = 1}).error, summary.guarded > 0 ? 1e-4 : 1e-10);
  }
}

TEST(FallingShapes, CheckpointsAndSnapshotsInMidContactChangeNoBit) {
  for (int seed = 0; seed < 30; ++seed) {
    const Scene scene = falling_shapes(seed);
    SCOPED_TRACE(to_toml(scene));
    Simulation broken(scene);
    for (const double time : {0.3, 0.9, 1.4, 1.7}) {
      broken.advance_to(time);
      (void)broken.contact_loads();
      broken = Simulation::from_bytes(Simulation(broken).to_bytes());
    }
    broken.advance_to(2);
    const Simulation whole = run(scene, 2);
    ASSERT_EQ(motion_of(broken), motion_of(whole));
    ASSERT_EQ(broken.body(0).angle, whole.body(0).angle);
    ASSERT_EQ(number(broken, "angular_momentum.external"), number(whole, "angular_momentum.external"));
  }
}

}  // namespace
}  // namespace carom::test
