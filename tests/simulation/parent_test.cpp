#include "support/program.hpp"
#include "support/thread_ranks.hpp"

namespace carom::test {
namespace {

/// The scene, starting from a run as it stands.
Scene heir_of(const Simulation& parent, std::string_view text, const std::vector<std::string>& settings = {}) {
  Scene scene = scene_of(text, settings);
  scene.run.from = "parent.ckpt";
  scene.parent = as_parent(parent);
  return scene;
}

// Gravity leans by less than friction and rolling friction hold, so the disc rests on their springs.
constexpr std::string_view leaning_floor = R"(dimensions = 2
run = {contacts = "soft", step = 1e-4}
world = {min = [-inf, 0], gravity = [2, -10]}
contact = {stiffness = 1e4, restitution = 0.2, friction = 0.8, rolling_friction = 0.8}
)";
constexpr std::string_view resting_disc = "body = [{name = \"disc\", position = [0, 0.5], diameter = 1, mass = 1}]\n";

constexpr std::string_view small_bin = R"(dimensions = 2
run = {contacts = "soft", step = 2e-4}
world = {min = [0, 0], max = [6, 12], gravity = [0, -10]}
contact = {stiffness = 2e4, restitution = 0.3, friction = 0.5}
)";

Simulation settled_bin() {
  return run(scene_of(std::string(small_bin) + "material.sand.density = 2\nfill = [{count = 24, diameter = [0.8, 1]}]"),
             3);
}

TEST(From, FrictionGoesOnHoldingWhatItHeld) {
  const Simulation parent = run(scene_of(std::string(leaning_floor) + std::string(resting_disc)), 2);
  for (const bool is_edited : {false, true}) {
    Simulation heir(heir_of(parent, leaning_floor));
    if (is_edited) heir.set("contact.restitution", 0.3);
    EXPECT_EQ(heir.time(), 0);
    heir.advance_to(0.005);
    // With slack springs it would have gained nearly 2 × 0.005.
    EXPECT_NEAR(number(heir, "disc.velocity.x"), 0, 1e-5);
    EXPECT_NEAR(number(heir, "walls.ymin.force.x"), 2, 1e-2);
  }
}

TEST(From, ABedMovesOnAsItsParentDoes) {
  Simulation parent = settled_bin();
  Simulation heir(heir_of(parent, small_bin));
  EXPECT_THAT(heir.warnings(), IsEmpty());
  EXPECT_EQ(motion_of(heir), motion_of(parent));
  EXPECT_NEAR(heir.summary().energy.contact, parent.summary().energy.contact, 1e-3 * parent.summary().energy.contact);
  parent.advance(0.05);
  heir.advance(0.05);
  for (std::size_t i = 0; i < parent.body_count(); ++i)
    EXPECT_LT(norm(heir.body(i).position - parent.body(i).position), 1e-5);
  EXPECT_TRUE(heir.summary().balanced);
}

TEST(From, TakesOtherWallsFillsAndDensities) {
  const Simulation parent = settled_bin();
  Simulation heir(heir_of(parent,
                          std::string(small_bin) + "material.sand.density = 6\n"
                                                   "body = [{position = [3, 11], diameter = 1}]\n"
                                                   "fill = [{count = 10, diameter = 0.5, max = [20, 10]}]",
                          {"world.max.x=20"}));
  ASSERT_EQ(heir.body_count(), 35);
  EXPECT_EQ(heir.body(1).position, parent.body(0).position);
  EXPECT_DOUBLE_EQ(heir.body(1).mass, 3 * parent.body(0).mass);
  EXPECT_GT(narrowest_gap(heir), -0.02);
  heir.advance(1);
  EXPECT_TRUE(balances(heir, 0.01));
  EXPECT_EQ(Simulation::from_bytes(heir.to_bytes()).summary().energy.total, heir.summary().energy.total);
}

TEST(From, HasTheSameBitsOnRanks) {
  const Scene scene = heir_of(settled_bin(), small_bin, {"world.max.x=9"});
  const std::vector<double> alone = motion_of(run(scene, 0.1));
  with_ranks(2, {.threads = 1}, [&](const Options& options) {
    Simulation divided(scene, options);
    divided.advance_to(0.1);
    EXPECT_EQ(divided.summary().ranks, 2);
    EXPECT_EQ(motion_of(divided), alone);
  });
}

TEST(From, BondsKeepTheirStrainInEitherOrderOfBodies) {
  const std::string head = "dimensions = 2\nrun = {contacts = \"soft\", step = 1e-4}\ncontact.stiffness = 1e3\n";
  const std::string a = "[[body]]\nname = \"a\"\nposition = [0, 0]\ndiameter = 1\nmass = 1\n";
  const std::string b =
      "[[body]]\nname = \"b\"\nposition = [1.2, 0]\nvelocity = [1, 1]\nspin = 2\ndiameter = 1\nmass = 1\n";
  const std::string bond = "[[bond]]\ngap = 0.3\nyoungs_modulus = 100\n";
  Simulation parent = run(scene_of(head + a + b + bond), 0.1);
  std::vector<Simulation> heirs;
  const std::string all = b + a + bond;
  for (const std::string& tables : {std::string(), b, all}) heirs.emplace_back(heir_of(parent, head + tables));
  parent.advance(0.3);
  for (Simulation& heir : heirs) {
    heir.advance(0.3);
    EXPECT_EQ(heir.bonds().size(), 1);
    for (const char* path : {"a.velocity.x", "b.velocity.y", "b.spin"})
      EXPECT_NEAR(number(heir, path), number(parent, path), 1e-3) << path;
  }
}

TEST(From, BrokenBondsStayBroken) {
  const std::string text = R"(dimensions = 2
run.contacts = "soft"
contact.stiffness = 1e3
body = [{position = [0, 0], diameter = 1}, {position = [1, 0], velocity = [1, 0], diameter = 1}]
bond = [{gap = 5, youngs_modulus = 100, tensile_strength = 1}]
)";
  const Simulation heir(heir_of(run(scene_of(text), 0.5), text));
  EXPECT_EQ(heir.body_count(), 2);
  EXPECT_THAT(heir.bonds(), IsEmpty());
}

TEST(From, ALiquidBridgeGoesOnPullingAcrossItsGap) {
  const std::string wet = R"(dimensions = 3
run = {contacts = "soft", step = 1e-4}
contact = {stiffness = 1e4, bridge = {volume = 0.01, surface_tension = 0.1}}
)";
  Simulation parent = run(scene_of(wet + R"(body = [{name = "a", position = [0, 0, 0], diameter = 1, mass = 1},
    {name = "b", position = [1.01, 0, 0], velocity = [-1, 0, 0], diameter = 1, mass = 1}])"),
                          0.06);
  ASSERT_GT(narrowest_gap(parent), 0);
  Simulation heir(heir_of(parent, wet));
  const double before = number(heir, "b.velocity.x");
  heir.advance(0.05);
  parent.advance(0.05);
  EXPECT_LT(number(heir, "b.velocity.x"), before - 1e-3);
  EXPECT_NEAR(number(heir, "b.velocity.x"), number(parent, "b.velocity.x"), 1e-6);
}

TEST(From, APendulumAndAWallThatAreWrittenAlikeGoOnFromWhereTheyWere) {
  const std::string text = R"(dimensions = 2
world.gravity = [0, -10]
body = [{name = "bob", position = [1, 0], diameter = 0.1}]
joint = [{kind = "pin", from = [0, 0], to = "bob", at = [0, 0]}]
wall = [{name = "lid", point = [0, 9], normal = [0, -1], velocity = [0, -1]}]
)";
  Simulation parent = run(scene_of(text), 0.4);
  Simulation heir(heir_of(parent, text));
  EXPECT_DOUBLE_EQ(number(heir, "lid.point.y"), 8.6);
  parent.advance(0.5);
  heir.advance(0.5);
  EXPECT_LT(norm(heir.body(0).position - parent.body(0).position), 1e-9);
}

TEST(From, ShapesAndAPeriodicBoxComeAlong) {
  const Simulation parent = run(scene_of(R"(dimensions = 2
world = {min = [0, 0], max = [9, 9], boundary = "periodic"}
shape.tile.size = [1, 0.5]
fill = [{count = 6, shape = "tile", temperature = 1}])"),
                                1);
  Simulation heir(heir_of(parent, "dimensions = 2"));
  EXPECT_EQ(heir.layout().period, (Vec{9, 9}));
  EXPECT_EQ(motion_of(heir), motion_of(parent));
  heir.advance(1);
  EXPECT_TRUE(balances(heir, 1e-8));
  EXPECT_THAT(refusal([&] { Simulation(heir_of(parent, "dimensions = 2\nshape.tile.size = [2, 1]")); }),
              HasSubstr("another shape called tile"));
  EXPECT_THAT(refusal([&] { Simulation(heir_of(parent, "dimensions = 3")); }), HasSubstr("Set dimensions = 2"));
}

/// The farthest that any body is from its parent's, once both have gone on for a while.
double drift_from(Simulation parent, Simulation heir, double duration) {
  parent.advance(duration);
  heir.advance(duration);
  EXPECT_TRUE(heir.summary().balanced);
  double farthest = 0;
  for (std::size_t i = 0; i < parent.body_count(); ++i)
    farthest = std::max(farthest, norm(heir.body(i).position - parent.body(i).position));
  return farthest;
}

TEST(From, AShearedBoxGoesOnWithItsSidesItsSlideAndItsFlow) {
  const std::string box = R"(dimensions = 2
run = {contacts = "soft", step = 2e-4}
contact = {stiffness = 1e4, restitution = 0.5, friction = 0.4}
world = {min = [0, 0], max = [7, 7], boundary = "periodic", shear_rate = 0.3, strain_rate = [-0.1, -0.1]}
body = [{name = "marked", position = [1, 1], diameter = 1}]
)";
  const Simulation parent = run(scene_of(box + "fill = [{count = 28, diameter = [0.9, 1.1]}]"), 2.9);
  ASSERT_GT(parent.summary().touching, 29);
  const Simulation heir(heir_of(parent, box));
  EXPECT_THAT(heir.warnings(), IsEmpty());
  EXPECT_NEAR(heir.layout().period.x, 7 * std::exp(-0.29), 1e-9);
  EXPECT_EQ(heir.summary().touching, parent.summary().touching);
  EXPECT_LT(drift_from(parent, heir, 0.05), 1e-4);

  const Simulation stopped(heir_of(parent, "dimensions = 2\nrun.contacts = \"soft\""));
  const double height = parent.body(0).position.y - 3.5;
  const double width = parent.body(0).position.x - 3.5;
  EXPECT_NEAR(stopped.body(0).velocity.x, parent.body(0).velocity.x - 0.3 * height + 0.1 * width, 1e-9);
  EXPECT_EQ(stopped.layout().shear_offset, parent.layout().shear_offset);
}

TEST(From, ALoadedWallKeepsItsPlaceItsSpeedAndItsGrip) {
  const std::string lid = R"(wall = [{name = "lid", point = [0, 2], normal = [0, -1], force = [0, -20], mass = 1}]
)";
  const std::string text = std::string(leaning_floor) + std::string(resting_disc) + lid;
  for (const double time : {0.2, 2.0}) {  // as it falls, and as it rests on the disc
    Simulation parent = run(scene_of(text), time);
    Simulation heir(heir_of(parent, text));
    parent.advance(0.01);
    heir.advance(0.01);
    EXPECT_NEAR(number(heir, "lid.point.y") + heir.wall_pose(1).shift.y, 2 + parent.wall_pose(1).shift.y, 1e-6);
    EXPECT_NEAR(number(heir, "disc.velocity.x"), number(parent, "disc.velocity.x"), 1e-5);
  }
}

TEST(From, ATableOfMotionBeginsAgainFromWhereItsWallIs) {
  const std::string text =
      std::string(leaning_floor) + std::string(resting_disc) +
      R"(wall = [{name = "ram", point = [-9, 0], normal = [1, 0], waypoints = [[0, 1, 0], [1, 3, 0]]}])";
  Simulation heir(heir_of(run(scene_of(text), 0.25), text));
  const auto place = [&] { return number(heir, "ram.point.x") + heir.wall_pose(1).shift.x; };
  EXPECT_NEAR(place(), -7.5, 1e-12);
  heir.advance(0.1);
  EXPECT_NEAR(place(), -7.3, 1e-12);
}

TEST(From, FixedBodiesStayFixed) {
  const Simulation parent =
      run(scene_of(std::string(small_bin) + "fill = [{count = 3, diameter = 1, min = [0, 5], fixed = true}]"), 0.01);
  Simulation heir(heir_of(parent, small_bin));
  heir.advance(0.1);
  EXPECT_EQ(heir.body(2).position, parent.body(2).position);
  EXPECT_THAT(
      refusal([&] { Simulation(heir_of(parent, small_bin, {"world.boundary=periodic", "world.shear_rate=1"})); }),
      HasSubstr("has fixed bodies"));
}

TEST(From, ItsStagesAreItsOwnAndItsWallsAreWhereTheParentsLeftThem) {
  const std::string walls = std::string(small_bin) + R"(wall = [{name = "lid", point = [0, 11], normal = [0, -1]}]
)";
  const Simulation parent = run(scene_of(walls + R"(fill = [{count = 8, diameter = 1, max = [6, 4]},
        {count = 3, diameter = 1, min = [0, 5], max = [6, 8], stage = "more"}, {count = 2, diameter = 1, stage = "never"}]
stage = [{duration = 0.2}, {name = "more", duration = 1, set = {lid.point = [0, 10]}}, {name = "never", duration = 1}])"),
                                1);
  Simulation heir(heir_of(parent, walls + R"(fill = [{count = 4, diameter = 0.5, min = [0, 8], stage = "top"}]
stage = [{duration = 0.1, set = {contact.restitution = 0.3}}, {name = "top", duration = 0.1}])"));
  EXPECT_EQ(heir.body_count(), 11);
  EXPECT_EQ(number(heir, "lid.point.y"), 10);
  EXPECT_LT(drift_from(parent, heir, 0.05), 1e-4);
  heir.advance_to(end_of_stages);
  ASSERT_EQ(heir.body_count(), 15);
  EXPECT_EQ(heir.body(14).diameter, 0.5);
  EXPECT_TRUE(heir.summary().balanced);
}

TEST(From, ABondThatWaitsForAStageStandsForNoOther) {
  const std::string pair = R"(dimensions = 2
run.contacts = "soft"
contact.stiffness = 1e3
body = [{position = [0, 0], diameter = 1}, {position = [1.1, 0], diameter = 1}]
)";
  const std::string at_once = pair + "bond = [{gap = 1, youngs_modulus = 100}]";
  const std::string later = pair + R"(bond = [{gap = 1, youngs_modulus = 900, stage = "set"}]
stage = [{duration = 1}, {name = "set", duration = 1}])";
  const Simulation loose = run(scene_of(later), 0.5);
  EXPECT_EQ(Simulation(heir_of(loose, at_once)).bonds().size(), 1);
  EXPECT_EQ(run(heir_of(loose, later), 0.5).bonds().size(), 0);
  EXPECT_EQ(run(heir_of(loose, later), 1.5).bonds().size(), 1);
  const Simulation bonded(heir_of(run(scene_of(at_once), 0.5), later));
  EXPECT_EQ(bonded.scene().bonds.at(bonded.bonds().at(0).table).youngs_modulus, 100);
}

TEST(From, ItsFileIsBesideTheSceneAndIsOnlyRead) {
  Folder folder;
  folder.write("next.toml", "dimensions = 2\nrun = {from = \"gas.ckpt\", duration = 0.01}\n");
  EXPECT_THAT(shell(folder, "carom run next.toml").err, AllOf(HasSubstr("next.toml:2"), HasSubstr("no file")));
  ASSERT_EQ(shell(folder, "carom run gas --until 0.01 --checkpoint gas.ckpt").status, 0);
  const std::string saved = read_file(folder.path("gas.ckpt"));
  EXPECT_EQ(shell(folder, "carom run next.toml --checkpoint gas.ckpt --overwrite").status, 2);
  EXPECT_EQ(shell(folder, "echo 'run 0.01; contact.restitution = 0.5; reset; bodies' | carom console next.toml").status,
            0);
  const Outcome outcome = shell(folder, R"(set -e; here=$PWD; cd /
carom run "$here/next.toml" --checkpoint "$here/next.ckpt" --final "$here/end.toml"
cd "$here"; mv gas.ckpt away.ckpt; carom resume next.ckpt --until 0.02; carom run end.toml)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_file(folder.path("away.ckpt")), saved);
}

}  // namespace
}  // namespace carom::test
