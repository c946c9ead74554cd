#pragma once

#include "io/output/pictures/camera.hpp"
#include "io/output/pictures/canvas.hpp"

namespace carom {

/// Draws all that is not a body: the box, the walls, sinks, probes, springs and joints.
class Scenery {
 public:
  Scenery(const Simulation& simulation, const Layout& layout, const Camera& camera, Canvas& canvas);

  /// In 3D walls are glass, so they come after the bodies. Elsewhere they come before.
  void draw();
  /// These come after the bodies, on which they are fastened.
  void draw_joints();

 private:
  using Edge = std::array<Vec, 2>;

  [[nodiscard]] int dimensions() const { return simulation_.scene().dimensions; }
  [[nodiscard]] Bounds whole_picture() const;
  void line(const Vec& from, const Vec& to, double width, Rgb rgb);
  void glass(std::vector<Vec> corners, double opacity);
  void draw_outline(const Bounds& box, Rgb rgb);
  void draw_probe(const Layout::Probe& probe);
  void draw_wall(std::size_t index);
  void draw_plane(const Vec& point, const Vec& normal, bool is_side);
  void draw_tube(const Vec& point, const Vec& axis, const Vec& spoke, bool turns);
  void draw_spring(const std::array<Vec, 2>& ends, const Spring& spring);

  const Simulation& simulation_;
  const Layout& layout_;
  const Camera& camera_;
  Canvas& canvas_;
  std::vector<std::vector<Edge>> creases_;  ///< of each wall
};

}  // namespace carom
