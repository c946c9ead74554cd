#include <fmt/core.h>

#include <algorithm>

#include "carom/lesson.hpp"
#include "carom/wall_map.hpp"
#include "io/files/xml.hpp"
#include "io/output/formats/formats.hpp"
#include "io/output/pictures/axis.hpp"
#include "io/output/pictures/camera.hpp"
#include "io/output/pictures/colors.hpp"

namespace carom {
namespace {

/// The facets, seen as in a movie. They are coloured by the depth of wear, or by the pressure if no wall wears.
class WallPicture {
 public:
  explicit WallPicture(const Simulation& simulation)
      : title_(simulation.scene().title), is_flat_(simulation.scene().dimensions == 2) {
    const Scene& scene = simulation.scene();
    const Layout layout = simulation.layout();
    const Camera camera(simulation, layout);
    const std::vector<WallMap> maps = simulation.wall_maps();
    const auto wears = [&](const WallMap& map) {
      return scene.walls[map.wall + scene.walls.size() - layout.walls.size()].wear_coefficient > 0;
    };
    const bool shows_wear = std::any_of(maps.begin(), maps.end(), wears);
    const std::string unit = unit_of(scene, shows_wear ? "world.max" : "pressure");
    caption_ = fmt::format("{}{} at time {:.6g}", shows_wear ? "depth of wear" : "mean pressure",
                           unit.empty() ? "" : " (" + unit + ')', simulation.time());
    for (const WallMap& map : maps) {
      if (!simulation.wall_pose(map.wall).is_present) continue;
      for (std::size_t k = 0; k < map.facets.size(); ++k) {
        if (map.area[k] == 0) continue;
        Patch& patch = patches_.emplace_back(Patch{map.facets[k]});
        for (Vec& corner : patch.corners) seen_.include(corner = camera.turned(corner));
        if (!shows_wear) patch.value = map.pressure[k];
        if (wears(map)) patch.value = map.wear[k] / map.area[k];
        highest_ = std::max(highest_, patch.value.value_or(0));
      }
    }
    if (highest_ == 0) highest_ = 1;
    if (patches_.empty()) seen_.include({});
    std::ranges::stable_sort(patches_, {}, &Patch::nearness);
  }

  void write(OutputFile& file) const {
    const Vec size = seen_.high - seen_.low;
    const double scale = std::min(width / std::max(size.x, 1e-100), greatest_height / std::max(size.y, 1e-100));
    const Vec corner{margin + (width - scale * size.x) / 2, 2 * margin};
    const double bottom = corner.y + scale * size.y + margin;
    file.write(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" font-family="sans-serif" font-size="13" fill="{2}">
<title>{3}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{4}" y="{4}" font-size="16" font-weight="bold">{3}</text>
<g stroke="currentColor" fill="currentColor" stroke-width="{5}" stroke-linejoin="round">
)",
                           width + 2 * margin, bottom + 2 * margin, hex_of(color::ink), escaped(title_), margin,
                           is_flat_ ? 6 : 0.6));
    for (const Patch& patch : patches_) {
      std::string points;
      for (const Vec& point : patch.corners) {
        const Vec place = corner + scale * (point - seen_.low);
        points += fmt::format("{}{:.1f},{:.1f}", points.empty() ? "" : " ", place.x, place.y);
      }
      file.write(fmt::format("<polygon color=\"{}\" points=\"{}\"/>\n", hex_of(color_of(patch)), points));
    }
    file.write("</g>\n");
    write_scale(file, bottom);
    file.write("</svg>\n");
  }

 private:
  struct Patch {
    Triangle corners;                  ///< to the right, down, and toward the eye
    std::optional<double> value = {};  ///< none on a wall that does not wear, beside one that does

    [[nodiscard]] double nearness() const { return corners[0].z + corners[1].z + corners[2].z; }
  };

  static constexpr double width = 736;
  static constexpr double greatest_height = 480;
  static constexpr double margin = 32;

  /// A little shading shows the folds of a mesh.
  [[nodiscard]] Rgb color_of(const Patch& patch) const {
    const Rgb plain = patch.value ? heat_color(*patch.value / highest_) : color::faint;
    const auto& [a, b, c] = patch.corners;
    const Vec normal = cross(b - a, c - a);
    return norm(normal) > 0 ? mixed(plain, color::black, 0.25 * (1 - std::abs(unit(normal).z))) : plain;
  }

  void write_scale(OutputFile& file, double top) const {
    constexpr int shades = 48;
    constexpr double length = 576;
    constexpr double left = margin + (width - length) / 2;
    const auto write_text = [&](double x, double y, const std::string& words) {
      file.write(
          fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"middle\">{}</text>\n", x, y, escaped(words)));
    };
    for (int shade = 0; shade < shades; ++shade) {
      file.write(fmt::format("<rect x=\"{}\" y=\"{:.0f}\" width=\"{}\" height=\"12\" fill=\"{}\"/>\n",
                             left + shade * length / shades, top, length / shades,
                             hex_of(heat_color((shade + 0.5) / shades))));
    }
    const Axis axis(0, highest_, false, 0);
    for (const Axis::Tick& tick : axis.ticks())
      write_text(left + axis.share_of(tick.value) * length, top + 28, tick.label);
    write_text(left + length / 2, top + 50, caption_);
  }

  std::string title_;
  std::string caption_;
  bool is_flat_;
  std::vector<Patch> patches_;  ///< the farthest first
  Bounds seen_;
  double highest_ = 0;
};

/// A run that fails can no longer be looked at, so the picture is then that of its last sample.
class WallPictureOutput : public Output {
 public:
  explicit WallPictureOutput(const Context& context) : Output(context), picture_(context.simulation) {}

  void sample() override { picture_ = WallPicture(simulation()); }
  void finish() override { picture_.write(file()); }

 private:
  WallPicture picture_;
};

}  // namespace

std::unique_ptr<Output> make_wall_picture(const Output::Context& context) {
  return std::make_unique<WallPictureOutput>(context);
}

}  // namespace carom
