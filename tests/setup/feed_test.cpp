#include <cmath>

#include "support/recording.hpp"
#include "support/thread_ranks.hpp"

namespace carom::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

const std::string empty_cube = "dimensions = 3\nrun.contacts = 'soft'\nworld = {min = [0, 0, 0], max = [30, 30, 30]}\n";
const std::string graded = "sieve = {sizes = [0.5, 1, 2, 4], passing = [0, 0.15, 0.7, 1]}\n";

/// Two streams that fall freely into two bins.
const std::string two_streams = R"(dimensions = 2
run = {contacts = "soft", warmup = 1}
world.gravity = [0, -10]
contact.stiffness = 1e4
material = {sand = {density = 3}, coal = {density = 1}}
sink = [{name = "left", min = [-inf, -inf], max = [20, 0]}, {name = "all", min = [-inf, -inf], max = [inf, 0]}]
[[fill]]
material = "sand"
total_mass = 200
mass_rate = 30
sieve = {sizes = [0.6, 0.4, 0.3], passing = [100, 40, 0]}
min = [0, 1]
max = [15, 3]
velocity = [0, -5]
[[fill]]
material = "coal"
mass_rate = 10
start = 0.5
until = 2.5
diameter = [0.3, 0.5]
min = [25, 1]
max = [40, 3]
velocity = [0, -5]
)";

double mass_up_to(const Simulation& simulation, double diameter) {
  double mass = 0;
  for (std::size_t index = 0; index < simulation.body_count(); ++index) {
    const BodyState body = simulation.body(index);
    if (simulation.is_present(index) && body.diameter <= diameter) mass += body.mass;
  }
  return mass;
}

TEST(Feed, FollowsASieveCurveToWithinOneBodyAtEverySize) {
  const Simulation simulation(scene_of(empty_cube + "[[fill]]\ntotal_mass = 4000\n" + graded));
  EXPECT_NEAR(mass_up_to(simulation, 4), 4000, pi / 6 / 2);
  for (int k = 0; k <= 30; ++k) {
    const double doublings = k / 10.0;
    const double share = std::min(doublings, 1.0) * 0.15 + std::clamp(doublings - 1, 0.0, 1.0) * 0.55 +
                         std::max(doublings - 2, 0.0) * 0.3;
    EXPECT_NEAR(mass_up_to(simulation, 0.5 * std::exp2(doublings)), 4000 * share, pi / 6 * 64) << doublings;
  }
  const auto share_of = [&](double size) {
    return DoubleNear(mass_up_to(simulation, size) / mass_up_to(simulation, 4), 1e-12);
  };
  EXPECT_THAT(simulation.summary().fills.at(0).passing.value_or(std::vector<double>()),
              ElementsAre(0, share_of(1), share_of(2), 1));
  EXPECT_THAT(simulation.summary().warnings, IsEmpty());
}

TEST(Feed, TakesACountWithASieveAndLeavesAGapEmpty) {
  const Simulation simulation(scene_of(empty_cube + "[[fill]]\ncount = 900\nsieve = {sizes = [0.1, 1, 1.0000001, 2, "
                                                    "2.0000001, 99], passing = [0, 0, 50, 50, 100, 100]}"));
  // Equal masses of sizes 1 and 2 are 8 to 1 by number.
  EXPECT_EQ(simulation.body_count(), 900);
  EXPECT_NEAR(mass_up_to(simulation, 1.999), 800 * pi / 6, 1e-3);
  EXPECT_NEAR(mass_up_to(simulation, 3), 1600 * pi / 6, 1e-3);
}

TEST(Feed, WarnsWhereItsBodiesAreTooFewForTheCurve) {
  EXPECT_THAT(Simulation(scene_of(empty_cube + "[[fill]]\ntotal_mass = 12\n" + graded)).warnings(),
              ElementsAre(HasSubstr("too few to follow its sieve curve")));
}

TEST(Feed, PacksABoxACylinderAndWhatAPlaneLeaves) {
  const std::string fill = "[[fill]]\npacking = 0.1\ndiameter = [1, 2]\n";
  const auto volume_of = [](const std::string& text) { return mass_up_to(Simulation(scene_of(text)), 2) / 0.1; };
  const double half_a_body = pi / 6 * 8 / 2 / 0.1;
  EXPECT_NEAR(volume_of(empty_cube + fill), 27000, half_a_body);
  EXPECT_NEAR(volume_of(empty_cube + fill + "cylinder = {center = [15, 15, 0], axis = [0, 0, 1], radius = 10}"),
              pi * 100 * 30, half_a_body + 5);
  EXPECT_NEAR(volume_of(empty_cube + fill + "[[wall]]\npoint = [15, 15, 15]\nnormal = [1, 2, 3]"), 13500,
              half_a_body + 10);
}

TEST(Feed, RefusesKeysThatAreAtOdds) {
  for (const auto& [keys, words] : std::vector<std::pair<std::string, std::string>>{
           {"count = 9\nsieve = {sizes = [1, 2, 3, 4], passing = [0, 0.6, 0.5, 1]}", "sieve curve falls"},
           {"count = 9\nsieve = {sizes = [1, 2], passing = [0.1, 1]}", "Add a size below 1"},
           {"count = 9\nsieve = {sizes = [1, 2], passing = [0, 98]}", "Add a size that all passes"},
           {"count = 9\nsieve = {sizes = [0, 2], passing = [0, 1]}", "above 0"},
           {"count = 9\nsieve = {sizes = [1, 3, 2], passing = [0, 0.5, 1]}", "out of order"},
           {"count = 9\nsieve = {sizes = [1, 2]}", "2 sizes and 0 shares"},
           {"count = 9\ndiameter = 1\n" + graded, "takes the place of diameter"},
           {"count = 9\nmass = 1\n" + graded, "cannot all have one mass"},
           {"count = 9\ntotal_mass = 1\ndiameter = 1", "Keep one of them"},
           {"total_mass = 0.01\ndiameter = 1", "less than one body"},
           {"total_mass = 1e20\ndiameter = 1", "past the limit"},
           {"packing = 0.7\ndiameter = 1", "packing = 0.7, or 36096 bodies, does not fit"},
           {"packing = 0.1\nrate = 1\ndiameter = 1", "Use total_mass or count"},
           {"count = 9\nrate = 1\nmass_rate = 1\ndiameter = 1", "takes the place of rate"},
           {"mass_rate = 1\ndiameter = 1", "needs the key count"},
           {"rate = 1\nstart = 2\nuntil = 1\ndiameter = 1", "after start"},
           {"count = 9\nstart = 1\ndiameter = 1", "Add a rate"},
           {"count = 9\nfixed = true\nrate = 1\ndiameter = 1", "is fixed"}}) {
    EXPECT_THAT(refusal_of(fmt::format("{}[[fill]]\n{}", empty_cube, keys)), HasSubstr(words));
  }
}

TEST(Feed, PoursItsMassBetweenItsTimesAndSinksWeighIt) {
  Simulation simulation(scene_of(two_streams));
  const double half_a_body = 3 * pi / 4 * 0.36 / 2;
  simulation.advance_to(0.45);
  EXPECT_EQ(number(simulation, "fills.fill2.count"), 0);
  EXPECT_TRUE(simulation.get("sinks.left.mass_rate").empty());
  simulation.advance_to(2);
  EXPECT_NEAR(number(simulation, "fills.fill1.mass"), 60, half_a_body + 0.1);
  EXPECT_NEAR(number(simulation, "fills.fill2.mass"), 15, 0.15);
  EXPECT_THAT(simulation.summary().fills[0].passing.value_or(std::vector<double>()),
              ElementsAre(100, DoubleNear(40, 2), 0));
  simulation.advance_to(4);
  EXPECT_NEAR(number(simulation, "sinks.left.mass_rate"), 30, 1.5);
  EXPECT_EQ(number(simulation, "sinks.left.material.coal.mass"), 0);
  EXPECT_NEAR(number(simulation, "sinks.all.material.coal.mass"), 20, 0.1);
  EXPECT_EQ(number(simulation, "sinks.all.material.sand.mass"), 0);
  EXPECT_NEAR(number(simulation, "sinks.left.mass") + number(simulation, "sinks.all.mass"),
              number(simulation, "removed_mass"), 1e-12);
  EXPECT_TRUE(balances(simulation, 0.01));
}

TEST(Feed, GoesOnFromWhatWasDueWhenItsRateIsEdited) {
  Simulation simulation = run(scene_of(two_streams), 1);
  simulation.set("fill1.mass_rate", 10);
  simulation.advance_to(2);
  simulation.set("fill1.until", 0);
  simulation.advance_to(2.5);
  EXPECT_NEAR(number(simulation, "fills.fill1.mass"), 40, 0.6);
  EXPECT_TRUE(balances(simulation, 0.01));
  EXPECT_THAT(refusal([&] { simulation.set("fill2.until", 9); }), HasSubstr("Give the fill a total_mass"));
  EXPECT_THAT(refusal([&] { simulation.set("fill1.rate", 9); }), HasSubstr("takes the place of rate"));
}

TEST(Feed, HasTheSameBitsOnRanksAndAcrossACheckpoint) {
  const auto outcome = [](const Options& options, bool is_restored) {
    Simulation simulation(
        scene_of(two_streams + "[[body]]\nposition = [7, 0.6]\ndiameter = 1\nfixed = true\nmaterial = 'coal'"),
        options);
    simulation.advance_to(0.7);
    simulation.set("fill1.mass_rate", 45);
    simulation.advance_to(1.2);
    if (is_restored) simulation = Simulation::from_bytes(simulation.to_bytes(), options);
    simulation.advance_to(1.5);
    std::vector<double> numbers = state_of(simulation);
    for (const char* path : {"sinks.left.mass", "sinks.all.material.coal.mass_rate", "fills.fill1.mass"})
      numbers.push_back(number(simulation, path));
    for (const Event& event : simulation.take_events()) numbers.insert(numbers.end(), {event.point.x, event.point.y});
    return numbers;
  };
  const Options options{.threads = 1, .record_events = true};
  const std::vector<double> plain = outcome(options, false);
  EXPECT_EQ(outcome(options, true), plain);
  with_ranks(2, options, [&](const Options& divided) { EXPECT_EQ(outcome(divided, true), plain); });
}

TEST(Feed, AFinalScenePoursWhatIsLeftAndASeriesHasTheRateOfEachRow) {
  const Folder folder;
  const Outputs outputs{.final = folder.path("end.toml"),
                        .series = folder.path("s.csv"),
                        .every = 0.5,
                        .watch = {"sinks.left.mass", "sinks.left.mass_rate"}};
  const Simulation first = recorded(scene_of(two_streams), outputs, 1);
  const Simulation second = run(load_scene(outputs.final), 2);
  EXPECT_NEAR(number(first, "fills.fill2.mass") + number(second, "fills.fill2.mass"), 20, 0.3);
  EXPECT_NEAR(second.scene().fills[0].total_mass.value_or(0), 170, 0.6);
  const auto rows = read_csv(outputs.series);
  const auto mass_in = [&](std::size_t row) { return std::stod(rows[row][rows[row].size() - 2]); };
  EXPECT_NEAR(std::stod(rows[3].back()), (mass_in(3) - mass_in(2)) / 0.5, 1e-9);
}

TEST(Feed, AFixedFillStaysWhereItIsUnderBothContacts) {
  for (const std::string contacts : {"hard", "soft"}) {
    Simulation simulation(scene_of(R"(dimensions = 2
world = {min = [0, 0], max = [6, 9], gravity = [0, -10]}
fill = [{count = 12, diameter = 0.5, max = [6, 0.5], pattern = "lattice", fixed = true}, {count = 5, diameter = 1, min = [0, 2]}])",
                                   {"run.contacts=" + contacts}));
    const Vec place = simulation.body(3).position;
    simulation.advance_to(2);
    EXPECT_EQ(simulation.body(3).position, place);
    EXPECT_GT(simulation.summary().collisions, simulation.summary().wall_collisions);
    EXPECT_TRUE(balances(simulation, 0.01));
    EXPECT_THAT(refusal([&] { simulation.set("body4.velocity.x", 1); }), HasSubstr("is fixed"));
  }
}

TEST(Feed, AFinalSceneOfManyBodiesKeepsWhichAreFixedAndTheirMaterials) {
  const Folder folder;
  const Scene scene = scene_of(empty_cube + R"(material = {steel = {density = 8}, sand = {density = 2}}
fill = [{count = 1, diameter = 1, material = "steel", fixed = true}, {count = 10000, diameter = 0.1, material = "sand"}])");
  const Simulation first = recorded(scene, {.final = folder.path("end.toml"), .trajectory = folder.path("all.csv")}, 0);
  const auto rows = read_csv(folder.path("all.csv"));
  EXPECT_THAT((std::vector{rows[0].back(), rows[1].back(), rows[2].back()}), ElementsAre("material", "steel", "sand"));
  const Simulation second(load_scene(folder.path("end.toml")));
  EXPECT_EQ(state_of(second), state_of(first));
  const Layout layout = second.layout();
  for (const std::size_t body : {0, 1}) {
    EXPECT_EQ(layout.looks[layout.look_of[body]].fixed, body == 0);
    EXPECT_EQ(layout.looks[layout.look_of[body]].material, body == 0 ? "steel" : "sand");
  }
}

}  // namespace
}  // namespace carom::test
