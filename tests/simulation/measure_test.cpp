#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "math/random.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

namespace carom::test {
namespace {

/// Bodies of diameter 1 on a jittered grid, wherever `material_at` names one, under a probe that holds them all.
Scene grains_where(int dimensions, int reach, const std::function<std::string(const Vec&)>& material_at) {
  Scene scene = scene_of(
      fmt::format("dimensions = {}\nmaterial = {{a = {{}}, b = {{}}}}\nprobe = [{{name = \"p\"}}]", dimensions),
      {"run.contacts=soft"});
  scene.world.gravity = {0, -1};
  auto packing = std::make_shared<Packing>();
  packing->labels = {"a", "b"};
  KeyedRandom random{1, 2, 3};
  const int side = 2 * reach;
  for (int k = 0; k < side * side * (dimensions == 3 ? side : 1); ++k) {
    const std::array<int, 3> place{k % side, k / side % side, k / side / side};
    Vec at;
    for (int axis = 0; axis < dimensions; ++axis)
      at[axis] = 1.1 * (place[axis] - reach + 0.5) + random.uniform(-0.04, 0.04);
    const std::string material = material_at(at);
    if (material.empty()) continue;
    packing->position.push_back(at);
    packing->diameter.push_back(1);
    packing->type.push_back(material == "a" ? -1 : -2);
  }
  scene.imports.push_back({.file = "grains", .packing = packing});
  return scene;
}

double slope_of_bed(int dimensions, int reach, const std::function<bool(const Vec&)>& is_in_bed) {
  const Simulation simulation(grains_where(dimensions, reach, [&](const Vec& at) { return is_in_bed(at) ? "a" : ""; }));
  return number(simulation, "probes.p.slope");
}

TEST(Slope, IsThatOfTheFlanksOfAHeapWhateverItsTopAndItsToe) {
  for (const double degrees : {18.0, 33.0}) {
    const double rise = std::tan(degrees * pi / 180);
    const auto heap = [&](double out, double foot) { return std::clamp((foot - out) * rise, 1.0, 0.92 * foot * rise); };
    EXPECT_NEAR(slope_of_bed(2, 40, [&](const Vec& at) { return at.y > 0 && at.y < heap(std::abs(at.x - 6), 34); }),
                degrees, 1);
    EXPECT_NEAR(
        slope_of_bed(3, 18, [&](const Vec& at) { return at.y > -2 && at.y < heap(std::hypot(at.x, at.z - 1), 18); }),
        degrees, 1.5);  // the flatter heap is four terraces
  }
}

TEST(Slope, IsThatOfTheBedInADrumWhateverFliesAboveIt) {
  const Vec normal{-std::sin(pi / 6), std::cos(pi / 6)};
  const auto in_drum = [&](const Vec& at) {
    const bool flies = std::abs(at.y - 9.3) < 0.5 && at.x < 5;
    return std::hypot(at.x, at.y) < 17 && std::abs(at.z) < 3 && (dot(at, normal) < -2 || flies);
  };
  EXPECT_NEAR(slope_of_bed(2, 16, in_drum), 30, 1);
  EXPECT_NEAR(slope_of_bed(3, 16, in_drum), 30, 1);
}

TEST(Slope, IsThatOfACraterOrARidgeAndNoneForALevelBed) {
  EXPECT_NEAR(slope_of_bed(3, 12, [](const Vec& at) { return at.y > -4 && at.y < std::hypot(at.x, at.z) / 2; }), 26.57,
              1);
  EXPECT_NEAR(
      slope_of_bed(3, 18,
                   [](const Vec& at) { return std::abs(at.x) < 2 && at.y > 0 && at.y < 10 - std::abs(at.z) / 2; }),
      26.57, 1);
  EXPECT_NEAR(slope_of_bed(3, 6, [](const Vec& at) { return at.y < 0; }), 0, 0.5);
}

TEST(Mixing, IsNoneForLayersAndOneForARandomMixture) {
  const auto mixing_of = [](const std::function<std::string(const Vec&)>& material_at) {
    return number(Simulation(grains_where(2, 40, material_at)), "probes.p.mixing");
  };
  EXPECT_EQ(mixing_of([](const Vec& at) { return at.x < 0 ? "a" : "b"; }), 0);
  KeyedRandom random{4, 5, 6};
  EXPECT_NEAR(mixing_of([&](const Vec&) { return random.uniform(0, 1) < 0.3 ? "a" : "b"; }), 1, 0.02);
}

constexpr std::string_view column_of_three = R"(
  dimensions = 2
  world = {min = [0, 0], max = [2, 6], gravity = [0, -10]}
  contact = {restitution = 0.1}
  body = [{diameter = 1, mass = 1, position = [1, 0.5]}, {diameter = 1, mass = 1, position = [1, 1.5]},
          {diameter = 1, mass = 1, position = [1, 2.5]}]
  probe = [{name = "middle", min = [0, 1], max = [2, 2]}])";

TEST(Network, CarriesTheWeightAboveEachContact) {
  for (const auto& settings : {std::vector<std::string>{}, {"run.contacts=soft", "contact.stiffness=1e6"}}) {
    const Simulation simulation = run(scene_of(column_of_three, settings), 0.5);
    const std::vector<ContactPoint> network = simulation.network();
    ASSERT_EQ(network.size(), 3);
    for (const ContactPoint& contact : network) {
      const double height = contact.with_wall ? 0 : static_cast<double>(contact.b);
      const Vec normal{0, contact.with_wall ? -1.0 : 1.0};
      EXPECT_LT(norm(contact.point - Vec{1, height}), 1e-4);
      EXPECT_LT(norm(contact.normal - normal), 1e-12);
      EXPECT_LT(norm(contact.force - 10 * (3 - height) * normal), 1e-6);
      EXPECT_LT(norm(contact.ends[1] - (contact.with_wall ? contact.point : simulation.body(contact.b).position)),
                1e-12);
    }
    EXPECT_NEAR(number(simulation, "probes.middle.stress.yy"), (20 * 0.5 + 10 * 0.5) / 2, 1e-3);
    EXPECT_NEAR(number(simulation, "probes.middle.stress.xx"), 0, 1e-9);
  }
}

TEST(Network, BalancesTheTorqueOnAShapeAndOnAClump) {
  const std::string slab = R"(
    dimensions = 2
    world = {min = [-9, 0], max = [9, 9], gravity = [0, -10]}
    contact = {restitution = 0.1}
    shape.wedge = {points = [[0, 0], [3, 0], [0, 1.5]]}
    body = [{shape = "wedge", mass = 3, position = [1, 0.5]}])";
  const std::string dumbbell = R"(
    dimensions = 3
    world = {min = [-9, 0, -9], max = [9, 9, 9], gravity = [0, -10, 0]}
    contact = {restitution = 0.1}
    shape.pair = {spheres = [[-1, 0, 0, 0.5], [1, 0, 0, 0.5]]}
    body = [{shape = "pair", mass = 3, position = [1, 0.5, 0]}])";
  const std::vector<std::string> soft{"run.contacts=soft", "contact.stiffness=1e6"};
  for (const Scene& scene : {scene_of(slab), scene_of(slab, soft), scene_of(dumbbell, soft)}) {
    const Simulation simulation = run(scene, 0.5);
    Vec force;
    Vec torque;
    for (const ContactPoint& contact : simulation.network()) {
      EXPECT_NEAR(contact.point.y, 0, 1e-4);
      force += contact.force;
      torque += cross(contact.point - simulation.body(0).position, contact.force);
    }
    EXPECT_LT(norm(force - Vec{0, -30}), 1e-3);
    EXPECT_LT(norm(torque), 1e-3);
  }
}

TEST(Network, HasTheBondsAndWeldsThatABodyHangsBy) {
  const std::string hanging = R"(
    dimensions = 2
    run = {contacts = "soft"}
    world = {gravity = [0, -10], drag = 20}
    body = [{diameter = 1, position = [0, 1], fixed = true}, {diameter = 1, mass = 1, position = [0, 0], velocity = [0, 1]}]
  )";
  for (const auto& [keys, kind] :
       {std::pair{"contact = {stiffness = 1e4, stick = true}", ContactPoint::weld},
        {"contact = {stiffness = 1e4}\nbond = [{youngs_modulus = 1e4, gap = 0.1}]", ContactPoint::bond}}) {
    const std::vector<ContactPoint> network = run(scene_of(hanging + keys), 2).network();
    ASSERT_EQ(network.size(), 1);
    EXPECT_EQ(network[0].kind, kind);
    EXPECT_NEAR(network[0].normal_force(), -10, 1e-3);
    EXPECT_LT(norm(network[0].point - Vec{0, 0.5}), 0.01);
  }
}

/// A square lattice of spacing 1, of discs that overlap by 0.01 and so push with a force of 1.
Scene pressed_lattice() {
  Scene scene = scene_of(R"(
    dimensions = 2
    run = {contacts = "soft"}
    world = {min = [0, 0], max = [12, 12], boundary = "periodic"}
    contact = {stiffness = 100}
    probe = [{name = "p"}])");
  for (int k = 0; k < 144; ++k) {
    const int row = k / 12;
    scene.bodies.push_back({.position = {k % 12 + 0.25, row + 0.25}, .velocity = {3, 0}, .diameter = 1.01});
  }
  return scene;
}

TEST(Fields, AreEvenInAPressedLattice) {
  const Simulation simulation(pressed_lattice());
  EXPECT_NEAR(number(simulation, "probes.p.stress.xx"), 1, 1e-9);
  const FieldGrid grid = simulation.fields();
  ASSERT_EQ(grid.cells, (std::array<std::size_t, 3>{4, 4, 1}));
  for (std::size_t cell = 0; cell < 16; ++cell) {
    EXPECT_NEAR(grid.packing[cell], pi / 4 * 1.01 * 1.01, 1e-12);
    EXPECT_NEAR(grid.velocity[cell].x, 3, 1e-12);
    EXPECT_NEAR(grid.stress[cell].yy, 1, 1e-9);
    EXPECT_NEAR(grid.stress[cell].xy, 0, 1e-9);
  }
  EXPECT_THAT(refusal([&] { (void)simulation.fields(1e-4); }), HasSubstr("past the limit"));
}

TEST(Fields, LoseNothingAtWallsOrInOpenSpace) {
  const Simulation simulation(scene_of(R"(
    dimensions = 3
    world = {min = [0, 0, -inf], max = [7, inf, inf]}
    fill = [{count = 50, diameter = 1, min = [0, 0, -4], max = [7, 5, 4]}])"));
  const FieldGrid grid = simulation.fields(2);
  const double cell = grid.spacing.x * grid.spacing.y * grid.spacing.z;
  EXPECT_NEAR(cell * std::accumulate(grid.packing.begin(), grid.packing.end(), 0.0), 50 * pi / 6, 1e-11);
}

TEST(RadialDistribution, CountsTheShellsOfALattice) {
  const RadialDistribution found = Simulation(pressed_lattice()).rdf(2.1, 7);
  EXPECT_EQ(found.neighbours, (std::vector<double>{0, 0, 0, 4, 8, 8, 12}));
  EXPECT_NEAR(found.g[3], 4 / (pi * (1.2 * 1.2 - 0.9 * 0.9)) * 144 / 143, 1e-12);
}

TEST(RadialDistribution, IsOneForAnIdealGasRightUpToTheWalls) {
  const Simulation simulation(scene_of(R"(
    dimensions = 3
    world = {min = [0, 0, 0], max = [1, 1, 1], boundary = ["wall", "periodic", "wall"]}
    fill = [{count = 1000, diameter = 0.001}])"));
  const RadialDistribution found = simulation.rdf(0.45, 3);
  for (const double g : found.g) EXPECT_NEAR(g, 1, 0.04);
  EXPECT_THAT(refusal([&] { (void)simulation.rdf(0.6); }), HasSubstr("half the width"));
}

TEST(Network, AndTheFieldsHaveTheSameBitsOnAnyRanks) {
  const Scene scene = scene_of(R"(
    dimensions = 3
    run = {contacts = "soft"}
    world = {min = [0, 0, 0], max = [7, 7, 5], boundary = ["periodic", "wall", "wall"], gravity = [0, 0, -30]}
    contact = {friction = 0.4, restitution = 0.2, stiffness = 1e4}
    shape.pair = {spheres = [[-0.2, 0, 0, 0.4], [0.2, 0, 0, 0.3]]}
    fill = [{count = 60, diameter = [0.8, 1]}, {count = 20, shape = "pair"}])");
  std::vector<std::vector<double>> outcomes;
  for (const int ranks : {1, 3}) {
    with_ranks(ranks, {.threads = 1}, [&](const Options& options) {
      Simulation simulation(scene, options);
      simulation.advance_to(0.7);
      std::vector<double>& numbers = outcomes.emplace_back(simulation.rdf().g);
      EXPECT_GT(simulation.network().size(), 20);
      for (const ContactPoint& contact : simulation.network()) {
        for (const Vec& v : {contact.point, contact.normal, contact.force})
          numbers.insert(numbers.end(), {v.x, v.y, v.z});
      }
      for (const Stress& stress : simulation.fields().stress)
        numbers.insert(numbers.end(), {stress.xx, stress.yy, stress.zz, stress.xy, stress.xz, stress.yz});
    });
  }
  EXPECT_EQ(outcomes[0], outcomes[1]);
}

}  // namespace
}  // namespace carom::test
