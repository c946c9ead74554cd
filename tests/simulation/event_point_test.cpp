#include "support/recording.hpp"

namespace carom::test {
namespace {

TEST(EventPoint, IsWhereRoundBodiesTouchEachOtherAndAWallFarFromTheOrigin) {
  // The small one stops the large one's equal mass, and then goes on to the wall.
  for (const int dimensions : {1, 2, 3}) {
    for (const Contacts contacts : {Contacts::hard, Contacts::soft}) {
      SCOPED_TRACE(dimensions);
      Scene scene = balls(dimensions, {{Vec{5000}, Vec{1}}, {Vec{5003}, Vec{}}});
      scene.run.contacts = contacts;
      if (contacts == Contacts::soft) scene.contact.stiffness = 1e6;
      scene.bodies[0].diameter = 2;
      scene.walls.push_back({.point = {5005}, .normal = {-1}});
      Simulation simulation = Simulation::from_bytes(run(scene, 4).to_bytes());
      const std::vector<Event> events = simulation.take_events();
      ASSERT_EQ(events.size(), 2);
      const double tolerance = contacts == Contacts::hard ? 1e-11 : 2e-3;
      EXPECT_NEAR(norm(events[0].point - Vec{5002.5}), 0, tolerance);
      EXPECT_NEAR(norm(events[1].point - Vec{5005}), 0, tolerance);
    }
  }
}

TEST(EventPoint, IsOnTheSphereOfAClumpThatIsHit) {
  const std::string dimer = R"(dimensions = 3
run.contacts = "soft"
contact.stiffness = 1e6
shape.dimer.spheres = [[-1, 0, 0, 0.5], [1, 0, 0, 0.5]]
[[body]]
shape = "dimer"
position = [0, 0, 0]
)";
  Simulation hit = run(scene_of(dimer + "[[body]]\nposition = [1, 2, 0]\nvelocity = [0, -1, 0]\ndiameter = 1"), 1.1);
  EXPECT_NEAR(norm(hit.take_events().at(0).point - Vec{1, 0.5}), 0, 2e-3);
  Simulation thrown =
      run(scene_of(dimer + "velocity = [1, 0, 0]\n[[wall]]\npoint = [2, 0, 0]\nnormal = [-1, 0, 0]"), 0.6);
  EXPECT_NEAR(norm(thrown.take_events().at(0).point - Vec{2}), 0, 1e-9);
}

}  // namespace
}  // namespace carom::test
