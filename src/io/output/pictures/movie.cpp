#include <fmt/core.h>

#include "io/output/formats/frame_header.hpp"
#include "io/output/looks.hpp"
#include "io/output/output.hpp"
#include "io/output/pictures/gif.hpp"
#include "io/output/pictures/scenery.hpp"
#include "math/elementary.hpp"

namespace carom {
namespace {

constexpr int heat_levels = 12;

std::vector<Rgb> colors_of_looks(const Layout& layout) {
  std::vector<Rgb> colors;
  colors.reserve(layout.looks.size());
  for (const Layout::Look& look : layout.looks) {
    colors.push_back(parse_color(look.color).value_or(look.fixed ? color::wall : series_color(colors.size())));
  }
  return colors;
}

std::vector<Rgb> colors_of_heat() {
  std::vector<Rgb> colors(heat_levels);
  for (int level = 0; level < heat_levels; ++level) colors[level] = heat_color(level / (heat_levels - 1.0));
  return colors;
}

class MovieOutput : public Output {
 public:
  explicit MovieOutput(const Context& context)
      : Output(context),
        layout_(context.simulation.layout()),
        coloring_(context.simulation.scene().view.color),
        colors_(coloring_ == Coloring::material ? colors_of_looks(layout_) : colors_of_heat()),
        camera_(context.simulation, layout_),
        scenery_(std::make_unique<Scenery>(context.simulation, layout_, camera_, canvas_)),
        stage_(context.simulation.stage()),
        gif_(colors_) {}

  void sample() override {
    if (stage_ != simulation().stage()) {
      stage_ = simulation().stage();
      layout_ = simulation().layout();
      scenery_ = std::make_unique<Scenery>(simulation(), layout_, camera_, canvas_);
    }
    const bool is_solid = simulation().scene().dimensions == 3;
    camera_.follow(simulation(), layout_);
    canvas_.clear(camera_.width(), camera_.height());
    if (!is_solid) scenery_->draw();
    draw_bodies();
    draw_bonds();
    scenery_->draw_joints();
    if (is_solid) scenery_->draw();
    canvas_.write({22, 9}, fmt::format("t = {:.5g}", simulation().time()), color::ink);

    const GifEncoder::Parts parts = gif_.encode(canvas_);
    if (file().written().length == 0) file().write(parts.head);
    file().write(parts.frame);
  }

  void finish() override { file().write(GifEncoder::tail); }

  void transfer(Archive& archive) override {
    camera_.transfer(archive);
    archive(hottest_);
  }

 private:
  void draw_bodies() {
    const std::vector<double> loads =
        coloring_ == Coloring::force ? simulation().contact_loads() : std::vector<double>();
    const auto heat_of = [&](std::size_t index, const BodyState& body) {
      return index < loads.size() ? loads[index] : norm(body.velocity);
    };
    if (coloring_ != Coloring::material) choose_hottest(heat_of);
    for_each_body(simulation(), [&](std::size_t index, const BodyState& body) {
      const Layout::Look& look = layout_.looks[layout_.look_of[index]];
      if (coloring_ == Coloring::material) {
        draw_body(body, look, colors_[layout_.look_of[index]]);
      } else {
        const double level =
            hottest_ > 0 ? std::min(heat_of(index, body) / hottest_ * heat_levels, heat_levels - 1.0) : 0;
        draw_body(body, look, look.fixed ? color::wall : colors_[static_cast<std::size_t>(level)]);
      }
    });
  }

  /// Twice the root mean square. That of speed is the highest so far, so that a run is seen to cool.
  template <class HeatOf>
  void choose_hottest(const HeatOf& heat_of) {
    double sum = 0;
    double count = 0;
    for_each_body(simulation(), [&](std::size_t index, const BodyState& body) {
      sum += heat_of(index, body) * heat_of(index, body);
      count += layout_.looks[layout_.look_of[index]].fixed ? 0 : 1;
    });
    hottest_ = std::max(coloring_ == Coloring::speed ? hottest_ : 0, 2 * std::sqrt(sum / std::max(count, 1.0)));
  }

  void draw_body(const BodyState& body, const Layout::Look& look, Rgb rgb) {
    const Vec centre = camera_(body.position);
    // A few bodies stay in sight however small they are.
    const double radius = std::max(camera_.pixels(body.diameter / 2), layout_.look_of.size() <= 1000 ? 1.5 : 0);
    if (!look.spheres.empty()) {
      for (const ClumpSphere& sphere : placed_spheres(look, body))
        canvas_.ball(camera_(sphere.centre), std::max(camera_.pixels(sphere.radius), 0.7), rgb);
    } else if (simulation().scene().dimensions == 3) {
      canvas_.ball(centre, radius, rgb);
    } else if (!look.outline.empty()) {
      draw_outline(placed_outline(look, body), centre, radius, rgb);
    } else if (look.shape == Shape::block) {
      const Vec half{radius, std::clamp(radius, 12.0, 50.0)};
      draw_block(centre, half, mixed(rgb, color::black, 0.35));
      draw_block(centre, half - Vec{radius > 2 ? 1.0 : 0, 1}, rgb);
    } else {
      canvas_.coin(centre, radius, rgb);
      if (layout_.has_angles && radius > 4) draw_spoke(centre, radius, body.angle, rgb);
    }
  }

  /// In space a bond lies within its grains, so it is drawn as the neck between them. In a plane it is a line over
  /// them.
  void draw_bonds() {
    const bool is_solid = simulation().scene().dimensions == 3;
    for (const BondPose& bond : simulation().bonds()) {
      const double radius = camera_.pixels(bond.radius);
      if (is_solid) {
        canvas_.ball(camera_((bond.ends[0] + bond.ends[1]) / 2), 0.6 * radius, color::wall);
      } else {
        canvas_.line(camera_(bond.ends[0]), camera_(bond.ends[1]), std::max(radius / 3, 1.0), color::ink);
      }
    }
  }

  /// One that is too small to show its shape is a dot, and a rim keeps a thin one in sight.
  void draw_outline(std::vector<Vec> corners, const Vec& centre, double radius, Rgb rgb) {
    double reach = 0;
    for (Vec& corner : corners) reach = std::max(reach, norm((corner = camera_(corner)) - centre));
    if (reach < 2) {
      canvas_.disc(centre, radius, rgb);
    } else {
      canvas_.tile(corners, rgb, std::min(reach / 6, 1.0));
    }
  }

  void draw_spoke(const Vec& centre, double radius, double angle, Rgb rgb) {
    const Vec way = camera_.turned(turned({1, 0}, angle_in_radians(angle)));
    canvas_.line(centre, centre + (radius - 1) * way, 1, mixed(rgb, color::black, 0.35));
  }

  void draw_block(const Vec& centre, const Vec& half, Rgb rgb) {
    const Vec other{half.x, -half.y};
    canvas_.pane(std::array{centre + half, centre + other, centre - half, centre - other}, rgb, 1);
  }

  Layout layout_;
  Coloring coloring_;
  std::vector<Rgb> colors_;  ///< for each look, or each level of heat
  Camera camera_;
  Canvas canvas_;
  std::unique_ptr<Scenery> scenery_;
  std::size_t stage_;  ///< whose layout that is
  GifEncoder gif_;
  double hottest_ = 0;
};

}  // namespace

std::unique_ptr<Output> make_movie(const Output::Context& context) { return std::make_unique<MovieOutput>(context); }

}  // namespace carom
