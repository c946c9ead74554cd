#include "carom/joint_figure.hpp"

#include "math/elementary.hpp"

namespace carom {
namespace {

/// Where a rope hangs to: down, and a little aside if it is upright, where it would lie along itself.
Vec way_to_sag(const Vec& span, const Vec& gravity, int dimensions) {
  const Vec down = dimensions > 1 && gravity != Vec{} ? unit(gravity) : Vec{0, -1};
  if (norm(cross(down, span)) > 0.3 * norm(span)) return down;
  return down + 0.5 * unit(across(down, std::abs(down.x) < 0.9 ? Vec{1} : Vec{0, 1}));
}

/// A parabola, whose sag is found by halving.
void add_rope(const JointPose& rope, const Vec& way, JointFigure& figure) {
  constexpr int links = 24;
  const Vec span = rope.ends[1] - rope.ends[0];
  if (norm(span) > 0.9999 * rope.length) {
    figure.ropes.push_back(rope.ends);
    return;
  }
  const auto point = [&](int link, double sag) {
    const double u = 1.0 * link / links;
    return rope.ends[0] + u * span + 4 * u * (1 - u) * sag * way;
  };
  double sag = 0;
  for (double step = rope.length; step > 1e-4 * rope.length; step /= 2) {
    double length = 0;
    for (int link = 0; link < links; ++link) length += norm(point(link + 1, sag + step) - point(link, sag + step));
    if (length <= rope.length) sag += step;
  }
  for (int link = 0; link < links; ++link) figure.ropes.push_back({point(link, sag), point(link + 1, sag)});
}

}  // namespace

JointFigure joint_figure_of(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  JointFigure figure;
  for (const JointPose& joint : simulation.joints()) {
    if (!joint.holds) continue;
    if (joint.kind == JointKind::rod) figure.rods.push_back(joint.ends);
    if (joint.kind == JointKind::weld) figure.welds.push_back(joint.ends[1]);
    if (joint.kind == JointKind::rope)
      add_rope(joint, way_to_sag(joint.ends[1] - joint.ends[0], scene.world.gravity, scene.dimensions), figure);
    for (std::size_t side = 0; side < 2; ++side) {
      if (joint.arms[side] != Vec{}) figure.rods.push_back({joint.ends[side] - joint.arms[side], joint.ends[side]});
      if (!joint.bodies[side] || (joint.kind == JointKind::pin && side == 1)) figure.pins.push_back(joint.ends[side]);
    }
  }
  return figure;
}

}  // namespace carom
