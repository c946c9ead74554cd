#include <fmt/core.h>

#include <algorithm>

#include "io/import/formats.hpp"
#include "math/constants.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

/// The keys of a frame's comment line that bear on its bodies.
struct FrameKeys {
  std::string_view properties;
  std::string_view lattice;
  std::string_view origin;
  std::string_view pbc;
};

/// Takes a word, or whatever stands between quotes or brackets, from the front of `text`.
std::string_view take_value(std::string_view& text) {
  constexpr std::string_view openers = "\"'{[";
  constexpr std::string_view closers = "\"'}]";
  const std::size_t kind = text.empty() ? std::string_view::npos : openers.find(text[0]);
  std::size_t end = 0;
  if (kind == std::string_view::npos) {
    end = text.find_first_of(" \t");
  } else {
    text.remove_prefix(1);
    for (int depth = 1; end < text.size(); ++end) {
      depth += text[end] == closers[kind] ? -1 : static_cast<int>(text[end] == openers[kind]);
      if (depth == 0) break;
      if (text[end] == '\\') ++end;
    }
  }
  const std::string_view value = text.substr(0, end);
  text.remove_prefix(std::min(value.size() + 1, text.size()));
  return value;
}

FrameKeys keys_in(std::string_view comment) {
  FrameKeys keys;
  for (std::size_t equals = comment.find('='); equals != std::string_view::npos; equals = comment.find('=')) {
    std::string_view before = stripped(comment.substr(0, equals));
    const bool is_quoted = before.ends_with('"') || before.ends_with('\'');
    if (is_quoted) before.remove_suffix(1);
    const std::string key = lower_case(before.substr(before.find_last_of(is_quoted ? "\"'" : " \t") + 1));
    comment = stripped(comment.substr(equals + 1));
    const std::string_view value = take_value(comment);
    if (key == "properties") keys.properties = value;
    if (key == "lattice") keys.lattice = value;
    if (key == "origin") keys.origin = value;
    if (key == "pbc") keys.pbc = value;
  }
  return keys;
}

class XyzReader {
 public:
  XyzReader(LineReader& lines, Packer& packer) : lines_(lines), packer_(packer) {}

  void read() {
    packer_.packing().density_is_of_spheres = false;
    while (const auto line = lines_.next()) {
      split_words(*line, words_);
      if (!words_.empty()) read_frame();
    }
    if (lacks_origin_) check_corner();
  }

 private:
  void read_frame() {
    if (words_.size() != 1) {
      lines_.refuse("a frame should start here, with its number of atoms. Mend the count of the frame above.");
    }
    const std::size_t count = packer_.announced(words_);
    const std::string_view comment = lines_.next().value_or("");
    lines_.allow(comment.size());
    const FrameKeys keys = keys_in(comment);
    is_from_lammps_ = comment.starts_with("Timestep=");
    read_box(keys);
    read_properties(keys.properties.empty() ? "species:S:1:pos:R:3" : keys.properties);
    packer_.start_frame(count);
    const bool is_plain = keys.properties.empty();

    while (packer_.size() < count) {
      const auto line = lines_.next();
      if (!line) {
        lines_.refuse(
            fmt::format("this frame ends after {} of its {} atoms. If the file was cut short, remove its last "
                        "frame.",
                        packer_.size(), count));
      }
      if (!split_cells(*line, blanks, words_)) lines_.refuse("a quote is never closed. Add the second one.");
      if (words_.empty()) continue;
      if (is_plain && words_.size() > 4) {
        lines_.refuse(
            "the columns after z have no names. Give them on the frame's second line, as in "
            "Properties=species:S:1:pos:R:3:radius:R:1.");
      }
      packer_.check_width(words_);
      packer_.check_ending(words_, false);
      packer_.add(words_);
      if (words_[0] == "X") packer_.excuse(0);  // the element that is none
    }
  }

  /// A Lattice with no Origin starts at 0, but LAMMPS writes one so wherever its box is. That would misplace the walls.
  void check_corner() {
    const Scene& scene = packer_.scene();
    const Packing& packing = packer_.packing();
    if (!packing.max || !packing.boundary || (scene.world.min && scene.world.max)) return;
    const auto& boundary = gives_boundary(scene) ? scene.world.boundary : *packing.boundary;
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      const double side = (*packing.max)[axis];
      if (boundary[axis] != Boundary::wall || side == infinity) continue;
      const auto is_inside = [&](const Vec& at) { return at[axis] >= 0 && at[axis] <= side; };
      if (!is_from_lammps_ && std::ranges::all_of(packing.position, is_inside)) continue;
      lines_.refuse_at(0, fmt::format("the Lattice has no Origin, and {}, so the walls cannot be placed. Add "
                                      "Origin=\"x y z\" beside it, or give [world] a min and a max.",
                                      is_from_lammps_ ? "LAMMPS's box need not start at 0" : "bodies lie outside it"));
    }
  }

  /// Each property is name:type:count.
  void read_properties(std::string_view properties) {
    if (properties == properties_) return;
    properties_ = properties;
    if (!split_cells(properties, ':', words_) || words_.size() % 3 != 0) {
      lines_.refuse("Properties must be triples of name:type:count, as in species:S:1:pos:R:3.");
    }
    std::vector<std::string> headings;
    for (std::size_t i = 0; i < words_.size(); i += 3) {
      const std::string_view name = words_[i];
      const std::int64_t count = packer_.whole(words_, i + 2, "count of a property", 1e9);
      for (int part = 0; part < count && headings.size() <= Columns::most; ++part) {
        if (count == 1) {
          headings.emplace_back(name == "Z" ? "atomic number Z" : name);
        } else {
          headings.push_back(count <= 3 ? fmt::format("{}.{}", name, axis_letters[part])
                                        : fmt::format("{}.{}", name, part + 1));
        }
      }
    }
    packer_.use({{headings.begin(), headings.end()}, packer_.glossary()});
  }

  /// Leaves the items of a list in `words_`: `count` of them, or a third as many.
  void split_list(std::string_view value, std::size_t count, const char* key, bool may_be_short = false) {
    list_ = lower_case(value);
    std::replace_if(list_.begin(), list_.end(), [](char it) { return it == ',' || it == '[' || it == ']'; }, ' ');
    split_words(list_, words_);
    if (words_.size() != count && !(may_be_short && 3 * words_.size() == count))
      lines_.refuse(fmt::format("{} must have {} values, not {}.", key, count, words_.size()));
  }

  void read_box(const FrameKeys& keys) {
    Packing& packing = packer_.packing();
    packing.min = packing.max = std::nullopt;
    packing.boundary.reset();
    lacks_origin_ = keys.origin.empty();
    if (keys.lattice.empty()) return;

    Vec origin;
    split_list(keys.origin.empty() ? "0 0 0" : keys.origin, 3, "Origin");
    for (int axis = 0; axis < 3; ++axis) origin[axis] = packer_.number(words_, axis, "Origin");

    Vec side;
    split_list(keys.lattice, 9, "Lattice", true);
    const auto number = [&](int index) { return packer_.number(words_, index, "Lattice"); };
    for (int axis = 0; axis < 3; ++axis) {
      const int first = 3 * axis;
      side[axis] = words_.size() == 3
                       ? number(axis)
                       : packer_.box().length_of({number(first), number(first + 1), number(first + 2)}, axis);
    }

    std::array<Boundary, 3> boundary{};
    split_list(keys.pbc.empty() ? "T" : keys.pbc, 3, "pbc", true);
    words_.resize(3, std::string_view(words_[0]));
    for (int axis = 0; axis < 3; ++axis) {
      if (words_[axis].find_first_of("tf10") != 0) lines_.refuse("each value of pbc must be T or F.");
      if (side[axis] == 0) {
        packer_.box().set_side(axis, -infinity, infinity);
        continue;
      }
      packer_.box().set_side(axis, origin[axis], origin[axis] + side[axis]);
      if (words_[axis].find_first_of("t1") == 0) boundary[axis] = Boundary::periodic;
    }
    packing.boundary = boundary;
  }

  LineReader& lines_;
  Packer& packer_;
  Row words_;
  std::string list_;
  std::string properties_;
  bool lacks_origin_ = false;
  bool is_from_lammps_ = false;
};

}  // namespace

bool has_xyz_keys(std::string_view comment) {
  const FrameKeys keys = keys_in(comment);
  return !keys.properties.empty() || !keys.lattice.empty();
}

void read_xyz(LineReader& lines, Packer& packer) { XyzReader(lines, packer).read(); }

}  // namespace carom
