#include <cstring>

#include "support/draw.hpp"
#include "support/random_scene.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

constexpr Options with_events{.threads = 1, .record_events = true};

/// All that can be seen of a run, for comparing bit by bit. It takes the events.
std::string portrait_of(Simulation& simulation) {
  Summary summary = simulation.summary();
  summary.seconds = summary.threads = 0;
  std::vector<double> numbers = motion_of(simulation);
  std::string names;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = simulation.body(i);
    numbers.insert(numbers.end(), {body.spin.x, body.spin.y, body.spin.z, body.diameter, body.mass});
    names += simulation.body_name(i) + (simulation.is_present(i) ? "," : ";");
  }
  for (const auto& events : {simulation.take_events(), simulation.open_events()}) {
    for (const Event& event : events) {
      numbers.insert(numbers.end(),
                     {event.time, 1.0 * event.a, 1.0 * event.b, event.impulse, event.duration, event.overlap,
                      event.loss, event.side_a.after.x, event.point.y, event.side_b.spin_after});
    }
  }
  return to_toml(simulation.scene()) + to_json(summary) + names +
         to_string(Value::List(numbers.begin(), numbers.end()));
}

/// Takes one run straight through the stops, and another through its bytes at each. `meddle` is given both there.
testing::AssertionResult survives_saving(const Scene& scene, const std::vector<double>& stops,
                                         const std::function<void(Simulation&)>& meddle = {}) {
  Simulation unbroken(scene, with_events);
  Simulation broken = unbroken;
  for (std::size_t i = 0; i < stops.size(); ++i) {
    broken = Simulation::from_bytes(broken.to_bytes(), {.threads = i % 2 == 0 ? 2 : 1, .record_events = true});
    for (Simulation* simulation : {&unbroken, &broken}) {
      if (meddle) meddle(*simulation);
      simulation->advance_to(stops[i]);
    }
  }
  const std::string expected = portrait_of(unbroken);
  const std::string found = portrait_of(broken);
  if (found == expected) return testing::AssertionSuccess();
  const auto at = static_cast<std::size_t>(
      std::mismatch(found.begin(), found.end(), expected.begin(), expected.end()).first - found.begin());
  const std::size_t from = at - std::min<std::size_t>(at, 80);
  return testing::AssertionFailure() << found.substr(from, 160) << "\nis not\n"
                                     << expected.substr(from, 160) << "\nin\n"
                                     << to_toml(scene);
}

TEST(Saving, ShapesGoOnWithTheSameBitsThroughEditsAndHolds) {
  constexpr const char* tumblers = R"(dimensions = 2
world = {min = [0, 0], max = [8, 8], gravity = [0, -3]}
contact = {restitution = 0.8, friction = 0.3}
shape.hull.size = [2, 1]
shape.moon = {points = [[-1, 0], [1, 0]], radii = [1, -1.5]}
body = [{name = "ship", shape = "hull", position = [4, 1], angle = 0.3, thrust = [2, 0], torque = 0.5}]
spring = [{from = [4, 4], to = "ship", to_point = [1, 0], stiffness = 1, length = 2}]
fill = [{count = 4, shape = "moon", temperature = 2}, {count = 2, diameter = 0.6}]
)";
  const auto meddle = [](Simulation& simulation) {
    if (simulation.time() == 0.5) simulation.hold(2, {4, 5}, {0.5, 0});
    if (simulation.time() == 1) simulation.release();
    if (simulation.time() == 1.5) simulation.set("ship.torque", -1);
    if (simulation.time() == 2) simulation.set("run.contacts", simulation.summary().stiffness ? "hard" : "soft");
    EXPECT_TRUE(simulation.summary().balanced);
  };
  for (const std::string contacts : {"hard", "soft"})
    EXPECT_TRUE(survives_saving(scene_of(tumblers, {"run.contacts=" + contacts}), {0.5, 1, 1.5, 2, 2.5, 3}, meddle));
}

std::vector<double> draw_stops(double end) {
  return {draw(0, 0.3) * end, draw(0.3, 0.6) * end, draw(0.6, 1) * end, end};
}

/// Some piles are too slow to run, or crushed. That is for other tests.
bool is_quick(const Scene& scene, double time) {
  try {
    Simulation trial(scene);
    return finishes(trial, time, 4);
  } catch (const RunError&) {
    return false;
  }
}

RC_GTEST_PROP(Saving, AHardRunGoesOnWithTheSameBits, ()) {
  Scene scene = random_scene(draw_whole(1, 3), draw_whole(0, 1 << 30));
  if (one_in(6)) scene.run.locate = Locate::bisect;
  if (one_in(3)) scene.run.warmup = draw(0, 1);
  RC_PRE(is_quick(scene, 1));
  const auto result = survives_saving(scene, draw_stops(1));
  if (!result) RC_FAIL(result.message());
}

RC_GTEST_PROP(Saving, ASoftRunGoesOnWithTheSameBits, ()) {
  Scene scene = random_scene(draw_whole(1, 3), draw_whole(0, 1 << 30));
  scene.run.contacts = Contacts::soft;
  scene.contact.rolling_friction = one_in(2) ? 0 : draw(0, 0.3);
  if (!one_in(4)) scene.contact.stiffness = 3000;
  if (one_in(3)) scene.run.warmup = draw(0, 0.5);
  if (one_in(3)) {
    scene.contact.law = Law::hertz;
    scene.materials = {{.name = "default", .youngs_modulus = 1e4}, {.name = "other", .youngs_modulus = 3e4}};
  }
  if (scene.world.attraction == 0 && one_in(2)) {
    scene.fills.push_back({.count = 8, .diameter = {0.3, 0.4}, .temperature = 0.1, .rate = 30});
    scene.sinks.push_back({{-9, -9, -9}, {0.7, 9, 9}});
  }
  RC_PRE(refusal([&] { const Simulation trial(scene); }) == "accepted");
  const double step = Simulation(scene).summary().step.value_or(0);
  const auto result = survives_saving(scene, draw_stops(std::min(0.5, 1500 * step)));
  if (!result) RC_FAIL(result.message());
}

TEST(Saving, EveryBuiltInSceneGoesOnWithTheSameBits) {
  for (const BuiltInScene& built_in : built_in_scenes()) {
    const Scene scene = scene_of(built_in.text);
    Simulation probe(scene);
    probe.advance_toward(probe.end().value_or(0) / 2);
    const double slice = probe.time();
    EXPECT_TRUE(survives_saving(scene, {0.9 * slice, 1.3 * slice, 2 * slice})) << built_in.name;
  }
}

/// In a lattice many plans fall due together, so the order of each body's neighbours shows.
TEST(Saving, ACrowdGoesOnWithTheSameBitsOnAnyThreads) {
  const std::string crowd = R"(dimensions = 3
    world = {min = [0, 0, 0], max = [15, 15, 15], boundary = ["periodic", "periodic", "wall"]}
    contact = {restitution = 0.9, friction = 0.4}
    fill = [{count = 2200, diameter = 1, pattern = "lattice", temperature = 1}])";
  EXPECT_TRUE(survives_saving(scene_of(crowd), {0.2, 0.5, 0.8}));
  EXPECT_TRUE(survives_saving(scene_of(crowd, {"run.contacts=soft", "contact.stiffness=1e3"}), {0.2, 0.3, 0.4}));
}

TEST(Saving, KeepsEditsAndABodyThatIsHeld) {
  const std::string drum = R"(dimensions = 2
    world = {min = [1000, 0], max = [1008, 8], gravity = [0, -5]}
    contact = {restitution = 0.8, friction = 0.3}
    body = [{name = "bob", position = [1004, 7], diameter = 1}]
    spring = [{from = [1004, 8], to = "bob", stiffness = 30, length = 1, damping = 0.1}]
    wall = [{name = "paddle", points = [[1003, 1], [1005, 1]]}]
    fill = [{count = 12, diameter = [0.6, 0.9], temperature = 2}])";
  const auto meddle = [](Simulation& simulation) {
    const double time = simulation.time();
    if (time == 0) simulation.set("body3.mass", 5);
    if (time == 0.2) simulation.hold(4, {1004, 4});
    if (time == 0.6) simulation.set("run.contacts", "soft");
    if (time == 0.6) simulation.set("paddle.rotate.center", Value::List{1004, 1});
    if (time == 0.6) simulation.set("paddle.rotate.rate", 2);
    if (time == 0.8) simulation.set("paddle.rotate.rate", 0);
    if (time == 1) simulation.set("title", "edited");
    if (time == 1.2) simulation.release();
  };
  EXPECT_TRUE(survives_saving(scene_of(drum), {0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6}, meddle));
}

TEST(Saving, NeedsNoneOfTheFilesThatTheSceneNamed) {
  Scene scene;
  {
    Folder folder;
    folder.write("few.xyz", "2\nLattice=\"4 0 0 0 4 0 0 0 4\" Properties=species:S:1:pos:R:3\nA 1 1 2\nA 2.2 1 3\n");
    folder.write("named.csv", "name,x,y,z,diameter\nfirst,1,3,2,1\nsecond,3,3,2,0.5\n");
    folder.write("ramp.stl",
                 "solid\nfacet normal 0 0 1\nouter loop\nvertex -1 -1 1\nvertex 9 -1 0\nvertex -1 9 1\nendloop\n"
                 "endfacet\nendsolid\n");
    scene = load_scene(folder.write("scene.toml", R"(dimensions = 3
      run.contacts = "soft"
      world = {gravity = [0, 0, -10], boundary = "wall"}
      contact = {restitution = 0.3, friction = 0.5, stiffness = 1e4}
      wall = [{mesh = "ramp.stl"}]
      import = [{file = "few.xyz", diameter = 1}, {file = "named.csv"}])"));
  }
  EXPECT_TRUE(survives_saving(scene, {0.4, 0.8, 1.2}));
}

TEST(Saving, ARunThatHasFailedCannotBeSaved) {
  Simulation crushed(scene_of(R"(dimensions = 1
    world = {min = 0}
    contact.restitution = 0
    wall = [{point = 3, normal = -1, velocity = -1}]
    body = [{position = 1, width = 1}])"));
  EXPECT_THROW(crushed.advance_to(5), RunError);
  EXPECT_THROW((void)crushed.to_bytes(), RunError);
}

/// Where the section of that tag begins.
std::size_t find_section(const std::string& bytes, std::string_view tag) {
  for (std::size_t at = 0;;) {
    if (bytes.substr(at, 4) == tag) return at;
    std::uint64_t length = 0;
    std::memcpy(&length, &bytes.at(at + 8), sizeof length);
    at += 16 + length;
  }
}

TEST(Saving, AHardRunGoesOnFromItsMotionWhenItsPathsAreOfAnotherVersion) {
  const Scene scene = scene_of(built_in_text("billiards"));
  Simulation unbroken = run(scene, 0.3);
  std::string bytes = unbroken.to_bytes();
  bytes[find_section(bytes, "path") + 4] = 99;
  Simulation restored = Simulation::from_bytes(bytes);
  EXPECT_EQ(motion_of(restored), motion_of(unbroken));
  for (Simulation* simulation : {&unbroken, &restored}) simulation->advance_to(0.6);
  EXPECT_THAT(motion_of(restored), testing::Pointwise(testing::DoubleNear(1e-7), motion_of(unbroken)));
  EXPECT_EQ(restored.summary().collisions, unbroken.summary().collisions);
  EXPECT_TRUE(balances(restored, 1e-12));
}

TEST(Saving, PassesOverAnUnknownSectionOnlyIfItIsInLowerCase) {
  const std::string bytes = run(scene_of(built_in_text("pi")), 1).to_bytes();
  const auto with_section = [&](const std::string& tag) {
    const std::string section = tag + std::string("\1\0\0\0\2\0\0\0\0\0\0\0hi", 14);
    return refusal([&] { Simulation::from_bytes(std::string(bytes).insert(find_section(bytes, "BOOK"), section)); });
  };
  EXPECT_EQ(with_section("note"), "accepted");
  EXPECT_THAT(with_section("NOTE"), HasSubstr("damaged"));
  std::string newer = bytes;
  ++newer[find_section(bytes, "MOVE") + 4];
  EXPECT_THAT(refusal([&] { Simulation::from_bytes(newer); }), AllOf(HasSubstr("newer"), HasSubstr("MOVE")));
}

TEST(Saving, ASpinThatOverflowsTheFrictionStopsTheRunAtOnce) {
  const Scene scene = scene_of(R"(
    dimensions = 3
    run = {duration = 1, contacts = "soft", step = 1e-4}
    world = {min = [0, 0, 0], max = [4, 4, 4], gravity = [0, 0, -10]}
    contact = {stiffness = 1e5, friction = 0.5, rolling_friction = 0.5, restitution = 0.2}
    body = [{name = "top", position = [2, 2, 0.5], diameter = 1, spin = [1, 0, 0]}])");
  std::string bytes = run(scene, 0.1).to_bytes();
  constexpr std::size_t column = 8 + sizeof(Vec);  // a count and one row, of positions and then of velocities
  const Vec spin{0, 0, 6e149};
  std::memcpy(&bytes.at(find_section(bytes, "MOVE") + 16 + 2 * column + 8), &spin, sizeof spin);
  Simulation restored = Simulation::from_bytes(bytes);
  EXPECT_THAT([&] { restored.advance(1e-3); },
              testing::ThrowsMessage<RunError>(AllOf(HasSubstr("blew up"), HasSubstr("top"))));
}

/// The sanitizers give this its teeth. Any exception but an InputError fails it.
TEST(Saving, DamagedBytesAreRefusedOrHarmless) {
  const auto built_in = [](const char* name) { return scene_of(built_in_text(name)); };
  const std::string shapes = CAROM_SOURCE_DIR "/tests/fixtures/format-2/shapes.toml";
  for (auto [scene, time] : {std::pair{built_in("colliding-blocks"), 1.0},
                             {built_in("cooling-gas"), 1.0},
                             {built_in("hopper"), 0.02},
                             {load_scene(shapes), 0.1},
                             {load_scene(shapes, {"run.contacts=soft"}), 0.1}}) {
    for (Fill& fill : scene.fills) fill.count = std::min<std::int64_t>(fill.count, 30);
    const std::string bytes = run(scene, time).to_bytes();
    int refused = 0;
    for (std::size_t at = 0; at < bytes.size(); at += 1 + bytes.size() / 400) {
      EXPECT_THAT(refusal([&] { Simulation::from_bytes(bytes.substr(0, at)); }), HasSubstr("damaged")) << at;
      std::string altered = bytes;
      altered[at] = static_cast<char>(~altered[at]);
      refused += refusal([&] { Simulation::from_bytes(altered); }) == "accepted" ? 0 : 1;
    }
    EXPECT_GT(refused, 0) << scene.title;
  }
}

}  // namespace
}  // namespace carom::test
