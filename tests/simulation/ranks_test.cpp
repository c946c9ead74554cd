#include "setup/build.hpp"
#include "soft/parallel/domains.hpp"
#include "support/draw.hpp"
#include "support/random_scene.hpp"
#include "support/soft_crowds.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

// Ranks here are threads of this process. tests/cluster has the same under MPI.

namespace carom::test {
namespace {

/// It looks at the run on the way, between steps.
std::string outcome_on(int ranks, const Scene& scene, double end, const Options& options) {
  return on_ranks(ranks, options, [&](const Options& divided) {
    Simulation simulation(scene, divided);
    for (const double share : {0.31, 0.64}) {
      simulation.advance_to(share * end);
      if (simulation.summary().ranks != ranks) return std::string("it ran on other ranks");
    }
    simulation.advance_to(end);
    return outcome_of(simulation);
  });
}

/// A run that blows up must do so in the same words.
void assert_same_on_some_ranks(const Scene& scene, double steps) {
  RC_PRE(refusal([&] { const Simulation trial(scene); }) == "accepted");
  const double end = steps * Simulation(scene).summary().step.value_or(0);
  const Options options{.threads = 1, .record_events = one_in(2)};
  RC_ASSERT(outcome_on(draw_whole(2, 5), scene, end, options) == outcome_on(1, scene, end, options));
}

RC_GTEST_PROP(Ranks, GiveTheSameBitsForCrowdsOfAllSizes, ()) {
  assert_same_on_some_ranks(one_in(3) ? draw_squashed_crowd() : draw_grains(), 60.3);
}

RC_GTEST_PROP(Ranks, GiveTheSameBitsWithSpringsWallsPouringAndSinks, ()) {
  Scene scene = random_scene(draw_whole(1, 3), draw_whole(0, 1 << 30));
  scene.run.contacts = Contacts::soft;
  scene.world.attraction = 0;
  scene.contact.stiffness = 1000;
  if (one_in(2)) scene.fills.push_back({.count = 12, .diameter = {0.2, 0.5}, .temperature = 1, .rate = 100});
  if (one_in(4)) scene.fills.push_back({.count = 2, .diameter = {0.2, 0.2}});
  if (one_in(2)) scene.sinks.push_back({{-9, -9, -9}, {0.7, 9, 9}});
  assert_same_on_some_ranks(scene, 150.7);
}

TEST(Ranks, AMachineGivesTheSameBitsOnAnyRanksAndThreads) {
  const Scene scene = scene_of(machine);
  const std::string alone = outcome_on(1, scene, 0.4, {.threads = 1, .record_events = true});
  EXPECT_THAT(alone, HasSubstr("\"balanced\": true"));
  for (const auto& [ranks, threads] : {std::pair{2, 2}, {3, 1}, {7, 1}}) {
    EXPECT_TRUE(outcome_on(ranks, scene, 0.4, {.threads = threads, .record_events = true}) == alone) << ranks;
  }
}

TEST(Ranks, AnglesGoThroughEditsAndCheckpoints) {
  const Scene scene = load_scene(CAROM_SOURCE_DIR "/tests/fixtures/format-2/shapes.toml", {"run.contacts=soft"});
  const auto edited_and_restored = [&](const Options& options) {
    Simulation first(scene, options);
    first.advance(0.01);
    first.set("ship.angle", 2);
    Simulation second = Simulation::from_bytes(first.to_bytes(), options);
    second.advance(0.01);
    const std::vector<double> motion = motion_of(second);
    return to_string(second.get("ship.angle")) + to_string(Value::List(motion.begin(), motion.end()));
  };
  const std::string alone = on_ranks(1, {.threads = 1}, edited_and_restored);
  EXPECT_THAT(alone, testing::StartsWith("2["));
  EXPECT_EQ(on_ranks(3, {.threads = 1}, edited_and_restored), alone);
}

TEST(Ranks, AChainThatSpansThemIsBracedAlikeOnAll) {
  Scene scene = scene_of(R"(dimensions = 2
run = {contacts = "soft"}
world = {min = [0, 0], max = [12, 3], gravity = [0, -1]}
contact = {stiffness = 1e4, restitution = 0.7, friction = 0.3}
fill = [{count = 20, diameter = 0.6, temperature = 3}])");
  for (int k = 0; k < 10; ++k) {
    const std::string name = "link" + std::to_string(k);
    scene.bodies.push_back({name, {1.5 + k, 0.5 + 0.3 * (k % 2)}, {0, -2}, {}, 0.8, 1});
    if (k > 0) scene.joints.push_back({.kind = JointKind::rod, .from = scene.bodies[k - 1].name, .to = name});
  }
  EXPECT_TRUE(outcome_on(3, scene, 0.3, {.threads = 1}) == outcome_on(1, scene, 0.3, {.threads = 1}));
}

TEST(Ranks, ABodyThatCrossesItsSkinEveryStepLosesNoContact) {
  const Scene scene = scene_of(R"(dimensions = 2
run = {contacts = "soft", step = 0.01}
world = {min = [0, 0], max = [12, 12], boundary = "periodic"}
contact = {stiffness = 50, restitution = 0.9, friction = 0.3}
fill = [{count = 70, diameter = 1, mass = 1, temperature = 3000}])");
  EXPECT_TRUE(outcome_on(4, scene, 1.004, {.threads = 1}) == outcome_on(1, scene, 1.004, {.threads = 1}));
}

TEST(Ranks, ARunThatIsSavedOnSomeGoesOnOnOthers) {
  const Options options{.threads = 1, .record_events = true};
  const auto edit = [](Simulation& simulation) { simulation.set("contact.friction", 0.2); };
  Simulation unbroken(scene_of(machine), options);
  std::string bytes = unbroken.to_bytes();
  double time = 0;
  for (const int ranks : {3, 1, 4, 2}) {
    time += 0.0703;
    if (ranks == 4) edit(unbroken);
    unbroken.advance_to(time);
    bytes = on_ranks(ranks, options, [&](const Options& divided) {
      Simulation simulation = Simulation::from_bytes(bytes, divided);
      if (ranks == 4) edit(simulation);
      simulation.advance_to(time);
      return simulation.to_bytes();
    });
  }
  Simulation restored = Simulation::from_bytes(bytes, options);
  EXPECT_GT(restored.summary().removed, 0);
  EXPECT_TRUE(outcome_of(restored) == outcome_of(unbroken));
}

TEST(Ranks, PagesOfBodiesJoinUp) {
  const Scene scene = scene_of(R"(dimensions = 2
run = {contacts = "soft"}
world = {min = [0, 0], max = [300, 300], boundary = "periodic"}
fill = [{count = 70000, diameter = 1, pattern = "lattice", temperature = 1}])");
  Simulation alone(scene);
  alone.advance_to(0.01);
  with_ranks(3, {}, [&](const Options& options) {
    Simulation divided(scene, options);
    divided.advance_to(0.01);
    for (const std::size_t body : {69999, 0, 32768, 32767})
      EXPECT_EQ(divided.body(body).position, alone.body(body).position);
    EXPECT_TRUE(motion_of(Simulation::from_bytes(divided.to_bytes())) == motion_of(alone));
  });
}

TEST(Ranks, AFailureReachesRankZeroAndLeavesTheOthersFitForMore) {
  const Scene soft = load_scene("colliding-blocks", {"run.contacts=soft"});
  const Scene unstable = load_scene("spring-force", {"run.step=5000"});
  const std::string bytes = Simulation(soft).to_bytes();
  with_ranks(3, {}, [&](const Options& options) {
    const auto start = [&](const Scene& scene) { return refusal([&] { const Simulation trial(scene, options); }); };
    EXPECT_THAT(start(load_scene("colliding-blocks")), AllOf(HasSubstr("hard contacts"), HasSubstr("mpirun")));
    EXPECT_THAT(start(load_scene("general-gravity", {"run.contacts=soft"})), HasSubstr("every pair"));
    EXPECT_THAT(refusal([&] { (void)Simulation::from_bytes(bytes.substr(0, bytes.size() - 60), options); }),
                HasSubstr("damaged"));

    Simulation doomed(unstable, options);
    EXPECT_THAT([&] { doomed.advance_to(1e7); }, testing::ThrowsMessage<RunError>(failure_of(unstable, 1e7)));

    Simulation sound(soft, options);
    EXPECT_THROW(sound.save([](std::string_view) { throw RunError("the disk is full"); }), RunError);
    EXPECT_THAT(refusal([&] { sound.set("run.contacts", "hard"); }), HasSubstr("cannot be divided"));
    sound.advance_to(2);
    EXPECT_TRUE(balances(sound, 0.01));
  });
}

/// The first of six ranks, whose others have no bodies and say nothing.
class Impostor final : public Ranks {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int count() const override { return 6; }
  [[nodiscard]] int cores() const override { return 1; }
  void exchange(const std::vector<Message>& /*outgoing*/, std::vector<Message>& /*incoming*/) override {}
  void broadcast(Bytes& /*bytes*/) override {}
  void combine(std::vector<double>& /*sums*/, std::vector<double>& /*maxima*/) override {}
  [[noreturn]] void abort(const std::string& /*message*/) override { std::abort(); }
};

TEST(Domains, FollowTheBodiesAndNotTheBox) {
  const Scene corner = scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {min = [0, 0, 0], max = [500, 500, 500], boundary = "periodic"}
fill = [{count = 3000, diameter = 1, min = [0, 0, 0], max = [30, 20, 20]}])");
  const auto setup = build_world(corner, 0);
  const World& world = setup.world;
  const Frame& frame = setup.frame;
  soft::Domains domains(world.box);
  Impostor ranks;
  domains.balance(Communicator(&ranks), soft::Particles(world, frame), {});
  std::array<int, 6> counts{};
  for (const Vec& position : frame.position) ++counts.at(domains.owner_of(position));
  for (const int count : counts) EXPECT_NEAR(count, 500, 3);
  // The longest side is cut, so the first domain ends at the periodic side x = 0.
  const int first = domains.owner_of({0.1, 0.1, 0.1});
  EXPECT_TRUE(domains.is_near(first, {499.5, 0.1, 0.1}, 0.51));
  EXPECT_FALSE(domains.is_near(first, {499.5, 0.1, 0.1}, 0.49));
}

}  // namespace
}  // namespace carom::test
