// The narrow phase of shapes by itself, where corners pass corners.
#include "soft/shapes/manifold.hpp"

#include <gtest/gtest.h>

#include "geometry/shapes/overlap.hpp"
#include "geometry/walls/polyline.hpp"
#include "math/random.hpp"
#include "soft/bodies/turn.hpp"

namespace carom::test {
namespace {

class Encounters {
 public:
  explicit Encounters(std::uint64_t seed) : random_{seed} {}

  double draw(double low, double high) { return random_.uniform(low, high); }
  std::size_t pick(std::size_t count) { return static_cast<std::size_t>(draw(0, static_cast<double>(count))); }

  /// A box, a blade, one with small chamfers or fillets, or a star with or without arcs.
  Outline outline() {
    const double width = draw(0.5, 1);
    const double height = pick(3) == 0 ? 0.05 : draw(0.3, 1);
    const double cut = height * (pick(2) == 0 ? 0.05 : 0.2);
    const std::size_t sort = pick(6);
    std::vector<Vec> points{{0, 0}, {width, 0}, {width, height}, {0, height}};
    std::vector<double> radii;
    if (sort == 1) points.pop_back();
    if (sort == 2) {
      points = {{cut, 0},      {width - cut, 0},  {width, cut}, {width, height - cut}, {width - cut, height},
                {cut, height}, {0, height - cut}, {0, cut}};
      if (pick(2) == 0) radii = {0, cut, 0, cut, 0, cut, 0, cut};
    }
    if (sort > 2) {
      points.resize(5 + pick(5));
      for (std::size_t k = 0; k < points.size(); ++k) {
        const Angle angle = angle_of((static_cast<double>(k) + draw(0, 0.5)) / static_cast<double>(points.size()));
        points[k] = draw(0.4, 1) * Vec{angle.cosine, angle.sine};
        radii.push_back(sort == 5 && pick(2) == 0 ? draw(2, 5) * (pick(2) == 0 ? 1 : -1) : 0);
      }
    }
    return Outline::of(Outline::edges_through(points, radii));
  }

 private:
  KeyedRandom random_;
};

/// With one wall, which follows all but the last side of an outline.
World world_along(const Outline& outline) {
  std::vector<Vec> points;
  std::vector<double> radii;
  for (const Edge& edge : outline.edges) {
    points.push_back(edge.from);
    radii.push_back(edge.radius);
  }
  World world{.dimensions = 2, .diameter = {1}, .mass = {1}, .kind = {0}, .kinds = {{}}};
  RigidWall& wall = world.walls.emplace_back();
  wall.form = Primitive::segment;
  wall.facets = std::make_shared<const Facets>(pieces_of(points, radii, false));
  return world;
}

/// Two outlines, the first of which has a pose: x, y and its angle.
struct Meeting {
  Outline first;
  Outline second;
  bool has_disc = false;  ///< in place of the second, with its girth as the radius
  bool has_wall = false;  ///< likewise, along it
  World world = world_along(second);
  soft::Profiles walls{world};
  soft::Profile first_profile{first};
  soft::Profile second_profile{second};

  struct State {
    double energy = 0;
    Vec wrench;
  };

  [[nodiscard]] soft::Manifold manifold_at(const Vec& pose) const {
    soft::Manifold manifold;
    const soft::Figure body{&first_profile, {}, angle_in_radians(pose.z), first.reach};
    if (has_wall) {
      manifold.add_wall(body, {pose.x, pose.y}, world, walls, 0, 0);
    } else {
      manifold.add_pair(
          body, {has_disc ? nullptr : &second_profile, {-pose.x, -pose.y}, {}, has_disc ? second.girth : second.reach});
    }
    return manifold;
  }

  [[nodiscard]] State at(const Vec& pose) const {
    const soft::Manifold manifold = manifold_at(pose);
    State state{manifold.energy()};
    for (const soft::Touch& touch : manifold.touches()) state.wrench += Vec{touch.force.x, touch.force.y, touch.torque};
    return state;
  }

  [[nodiscard]] double depth_at(const Vec& pose) const {
    const PlacedBody body{&first, first.diameter / 2, {pose.x, pose.y}, angle_in_radians(pose.z)};
    if (has_wall) return penetration_of(body, world.walls[0], 0).depth;
    return penetration_of(body, {has_disc ? nullptr : &second, has_disc ? second.girth : second.diameter / 2, {}})
        .depth;
  }

  [[nodiscard]] double usual_depth() const {
    return 0.02 * std::min(first.reach * first_profile.thinnest, second.reach * second_profile.thinnest);
  }

  /// With a corner of the first near one of the second, and often with their sides nearly flush.
  [[nodiscard]] Vec draw_pose(Encounters& encounters) const {
    const Edge& own = first.edges[encounters.pick(first.edges.size())];
    const Edge& other = second.edges[encounters.pick(second.edges.size())];
    const double flush =
        std::atan2(-other.to_normal.y, -other.to_normal.x) - std::atan2(own.from_normal.y, own.from_normal.x);
    const double angle = flush + encounters.draw(-1, 1) * (encounters.pick(2) == 0 ? pi : usual_depth());
    const Vec corner = has_disc ? second.girth * other.to_normal : other.to;
    Vec pose = corner - turned(own.from, angle_in_radians(angle)) +
               usual_depth() * Vec{encounters.draw(-1, 1), encounters.draw(-1, 1)};
    pose.z = angle;
    return pose;
  }
};

/// Calls check(meeting, pose, encounters) for poses with a shallow overlap, or a narrow gap.
template <class Check>
void for_shallow_poses(std::uint64_t seeds, const Check& check) {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    Encounters encounters(seed);
    const Meeting meeting{encounters.outline(), encounters.outline(), seed % 7 == 0, seed % 7 > 4};
    for (int attempt = 0; attempt < 30; ++attempt) {
      const Vec pose = meeting.draw_pose(encounters);
      if (meeting.depth_at(pose) < 2 * meeting.usual_depth()) check(meeting, pose, encounters);
    }
  }
}

TEST(Manifold, ItsTurnsAreThoseOfTheLibrary) {
  for (int k = -2000; k <= 2000; ++k) {
    const double angle = k % 2 == 0 ? k * pi / 16 : 0.0137 * k;
    EXPECT_NEAR(soft::turn_by(angle).cosine, std::cos(angle), 4 * epsilon * (1 + std::abs(angle)));
    EXPECT_NEAR(soft::turn_by(angle).sine, std::sin(angle), 4 * epsilon * (1 + std::abs(angle)));
  }
}

TEST(Manifold, HoldsEnergyJustWhereOutlinesOverlap) {
  int overlaps = 0;
  for_shallow_poses(2000, [&](const Meeting& meeting, const Vec& pose, Encounters& /*encounters*/) {
    const double depth = meeting.depth_at(pose);
    const double energy = meeting.at(pose).energy;
    overlaps += depth > 0 ? 1 : 0;
    EXPECT_EQ(energy > 0, depth > 0);
    if (meeting.has_wall) return;  // which has no inside, so `depth` may be that of either side
    EXPECT_GE(energy, 0.02 * squared(depth));
    EXPECT_LE(energy, 20 * squared(meeting.usual_depth()));
  });
  EXPECT_GT(overlaps, 5000);
}

TEST(Manifold, TheForceIsTheGradientOfTheEnergyAndHasNoJumps) {
  int pressed = 0;
  int jumps_at_walls = 0;
  for_shallow_poses(400, [&](const Meeting& meeting, Vec pose, Encounters& encounters) {
    constexpr int steps = 200;
    const double depth = meeting.usual_depth();
    const Vec move = depth / steps * Vec{encounters.draw(-1, 1), encounters.draw(-1, 1), encounters.draw(-1, 1)};
    Meeting::State last = meeting.at(pose);
    double worst_work = 0;
    double worst_jump = 0;
    for (int step = 0; step < steps; ++step) {
      const Meeting::State next = meeting.at(pose += move);
      worst_work = std::max(worst_work, std::abs(next.energy - last.energy + dot(last.wrench + next.wrench, move) / 2));
      worst_jump = std::max(worst_jump, norm(next.wrench - last.wrench));
      last = next;
    }
    pressed += last.energy > 0 ? 1 : 0;
    if (meeting.has_wall) {  // a tip that is thinner than the overlap may be on either side of one
      jumps_at_walls += worst_jump > 0.5 * depth || worst_work > 1e-3 * depth * depth ? 1 : 0;
      return;
    }
    EXPECT_LT(worst_work, 1e-3 * depth * depth);
    EXPECT_LT(worst_jump, 0.5 * depth);
  });
  EXPECT_GT(pressed, 1000);
  EXPECT_LT(jumps_at_walls, pressed / 400);
}

}  // namespace
}  // namespace carom::test
