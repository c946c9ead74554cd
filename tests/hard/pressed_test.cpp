#include <algorithm>

#include "math/random.hpp"
#include "support/random_scene.hpp"
#include "support/support.hpp"

// Random scenes of lasting contact, curves and joints. A failure prints its scene.

namespace carom::test {
namespace {

bool is_excused(const std::vector<JointPose>& joints, std::size_t body, std::optional<std::size_t> other,
                std::optional<std::size_t> wall) {
  return std::any_of(joints.begin(), joints.end(), [&](const JointPose& joint) {
    if (joint.kind == JointKind::rod || joint.kind == JointKind::rope) return false;
    return joint.wall == wall && (joint.bodies == std::array{other, std::optional(body)} ||
                                  joint.bodies == std::array{std::optional(body), other});
  });
}

/// The deepest overlap of two bodies, and the most by which a joint is not met.
double worst_breach(const Simulation& simulation) {
  const std::vector<JointPose> joints = simulation.joints();
  double worst = 0;
  for (const JointPose& joint : joints) {
    const double excess = norm(joint.ends[1] - joint.ends[0]) - joint.length;
    if (joint.holds) worst = std::max(worst, joint.kind == JointKind::rope ? excess : std::abs(excess));
  }
  const std::vector<Body>& bodies = simulation.scene().bodies;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if ((bodies[i].fixed && bodies[j].fixed) || is_excused(joints, i, j, {})) continue;
      const double distance = norm(simulation.body(i).position - simulation.body(j).position);
      worst = std::max(worst, (bodies[i].diameter + bodies[j].diameter) / 2 - distance);
    }
  }
  return worst;
}

/// The deepest overlap with a curve as it is drawn, which is by chords.
double deepest_in_curves(const Simulation& simulation) {
  const Layout layout = simulation.layout();
  const std::vector<JointPose> joints = simulation.joints();
  double deepest = 0;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = simulation.body(i);
    for (std::size_t wall = 0; wall < layout.walls.size(); ++wall) {
      if (simulation.scene().bodies[i].fixed || is_excused(joints, i, {}, wall)) continue;
      for (const Triangle& chord : layout.walls[wall].triangles) {
        const Vec edge = chord[1] - chord[0];
        const Vec offset = body.position - chord[0];
        const Vec nearest = std::clamp(dot(offset, edge) / squared(edge), 0.0, 1.0) * edge;
        deepest = std::max(deepest, body.diameter / 2 - norm(offset - nearest));
      }
    }
  }
  return deepest;
}

void check_pressed(const Scene& scene) {
  SCOPED_TRACE(to_toml(scene));
  const bool is_driven = std::any_of(scene.walls.begin(), scene.walls.end(), [](const Wall& wall) {
    return wall.velocity != Vec{} || wall.rotate.rate != 0 || wall.vibrate.frequency > 0;
  });
  Simulation simulation(scene);
  for (int look = 1; look <= 10; ++look) {
    const Summary before = simulation.summary();
    ASSERT_TRUE(finishes(simulation, look / 5.0, 1000));
    ASSERT_LT(worst_breach(simulation), overlap_allowed(simulation));
    ASSERT_LT(deepest_in_curves(simulation), 0.01);
    const Summary after = simulation.summary();
    const double scale = before.energy.kinetic + after.energy.kinetic + after.energy.dissipated + 1;
    const double gain = is_driven ? 0 : after.energy.total - before.energy.total;
    ASSERT_LT(gain, (after.guarded > before.guarded ? 1e-2 : 1e-10) * scale);
  }
  const Summary summary = simulation.summary();
  EXPECT_LT(summary.max_overlap, overlap_allowed(simulation));
  EXPECT_TRUE(summary.balanced);
  EXPECT_LT(summary.angular_momentum.value_or(Momentum()).error, summary.guarded > 0 ? 1e-3 : 1e-10);
  EXPECT_LE(is_driven ? 0 : summary.energy.work, summary.guarded > 0 ? 1e-3 * summary.energy.dissipated : 0);
  EXPECT_LE(is_driven ? 0 : summary.energy.total - summary.energy.initial, 1e-10 * std::abs(summary.energy.initial));
}

class Pressed : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Dimensions, Pressed, testing::Values(1, 2, 3), testing::PrintToStringParamName());

TEST_P(Pressed, EachSceneFinishesWithNoOverlapAndNoGain) {
  for (int seed = 0; seed < (GetParam() == 2 ? 250 : 60); ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene = pressed_scene(GetParam(), seed);
    check_pressed(scene);
  }
}

TEST_P(Pressed, CheckpointsAndSnapshotsInMidContactChangeNoBit) {
  for (int seed = 0; seed < 30; ++seed) {
    const Scene scene = pressed_scene(GetParam(), seed);
    SCOPED_TRACE(to_toml(scene));
    Simulation broken(scene);
    for (const double time : {0.3, 0.7, 0.9, 1.3}) {
      broken.advance_to(time);
      (void)broken.contact_loads();
      broken = Simulation::from_bytes(Simulation(broken).to_bytes());
    }
    broken.advance_to(1.5);
    const Simulation whole = run(scene, 1.5);
    ASSERT_EQ(motion_of(broken), motion_of(whole));
    ASSERT_EQ(broken.summary().energy.dissipated, whole.summary().energy.dissipated);
  }
}

TEST_P(Pressed, HardAgreesWithStiffSoftContactsUpToTheFirstHit) {
  int compared = 0;
  for (int seed = 0; seed < (GetParam() == 2 ? 150 : 40); ++seed) {
    Scene scene = pressed_scene(GetParam(), seed);
    SCOPED_TRACE(to_toml(scene));
    const std::vector<Event> hits = run(scene, 0.5).take_events();
    const double time = 0.98 * (hits.empty() ? 0.5 : hits[0].time);
    const Simulation hard = run(scene, time);
    if (time < 0.1 || !hard.warnings().empty()) continue;  // a soft body that is wedged can still bounce
    ++compared;
    scene.run.contacts = Contacts::soft;
    scene.contact.stiffness = 1e8;
    const Simulation soft = run(scene, time);
    for (std::size_t i = 0; i < scene.bodies.size(); ++i)
      ASSERT_LT(norm(hard.body(i).position - soft.body(i).position), 0.01);
  }
  EXPECT_GT(compared, 5);
}

/// A rough disc at rest in a hollow of arcs, perhaps with a load that hangs from it or a rod that holds it.
Scene disc_in_a_hollow(std::uint64_t seed) {
  Random random(seed);
  const double bend = random.uniform(2, 5);
  const double angle = random.uniform(0.2, 1.2);
  const Vec place = (bend - 0.5) * Vec{-std::sin(angle), -std::cos(angle)};
  Scene scene = balls(2, {{place, {}}}, {"world.gravity=[0,-10]", "contact.restitution=0.1"});
  scene.contact.friction = random.uniform(0, 0.6);
  scene.contact.rolling_friction = seed % 2 == 0 ? random.uniform(0, 0.1) : 0;
  const double next = random.uniform(2, 9);
  scene.walls.push_back({.points = {{-bend, 0}, {0, -bend}, {next, next - bend}}, .radii = {bend, next}});
  if (seed % 3 == 0) return scene;
  scene.bodies.push_back({.position = place + Vec{random.uniform(-0.5, 0.5), -9}, .diameter = 1});
  scene.bodies[1].mass = random.uniform(0.1, 2);
  scene.joints.push_back({.kind = seed % 3 == 1 ? JointKind::rod : JointKind::rope, .from = "body1", .to = "body2"});
  return scene;
}

TEST(Pressed2D, HardAgreesWithStiffSoftContacts) {
  for (int seed = 0; seed < 30; ++seed) {
    Scene scene = disc_in_a_hollow(seed);
    SCOPED_TRACE(to_toml(scene));
    const Simulation hard = run(scene, 2);
    scene.set("run.contacts", "soft");
    scene.contact.stiffness = 1e7;
    const Simulation soft = run(scene, 2);
    for (std::size_t i = 0; i < scene.bodies.size(); ++i)
      EXPECT_LT(norm(hard.body(i).position - soft.body(i).position), 5e-3);
  }
}

}  // namespace
}  // namespace carom::test
