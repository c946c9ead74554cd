#include "io/import/file_box.hpp"

#include <array>

#include "base/text.hpp"
#include "math/constants.hpp"
#include "math/elementary.hpp"

namespace carom {

void FileBox::set_side(int axis, double low, double high) {
  if (low >= high) lines_.refuse("the low side of the box must be below the high side.");
  // These are LAMMPS's sides for an axis that a file leaves out.
  Vec min = packing_.min.value_or(Vec{-0.5, -0.5, -0.5});
  Vec max = packing_.max.value_or(Vec{0.5, 0.5, 0.5});
  min[axis] = low;
  max[axis] = high;
  packing_.min = min;
  packing_.max = max;
}

double FileBox::length_of(const Vec& edge, int axis) const {
  Vec across = edge;
  across[axis] = 0;
  // A cell that was made from its angles has the rounding of cos 90° in it.
  if (largest_component(across) > 1e-14 * edge[axis]) refuse_tilt();
  return edge[axis];
}

void FileBox::refuse_tilt() const {
  lines_.refuse("the box is tilted (triclinic), and Carom's boxes are not. Save the bodies in an upright box.");
}

void FileBox::set_flags(const Row& words) {
  flags_.clear();
  packing_.boundary.reset();
  for (const std::string_view word : words) {
    const std::string flag = lower_case(word);
    if (flag.size() == 2 && flag.find_first_not_of("pfsm") == std::string::npos) flags_ += flag;
  }
  if (flags_.size() != 6) {
    flags_.clear();
    return;
  }
  std::array<Boundary, 3> boundary{};
  for (int axis = 0; axis < 3; ++axis) boundary[axis] = flags_[2 * axis] == 'p' ? Boundary::periodic : Boundary::wall;
  packing_.boundary = boundary;
}

void FileBox::lift_shrunk_sides() {
  if (!packing_.min || !packing_.max) return;
  for (std::size_t side = 0; side < flags_.size(); ++side) {
    if (flags_[side] != 's' && flags_[side] != 'm') continue;
    const auto axis = static_cast<int>(side / 2);
    if (side % 2 == 0) {
      (*packing_.min)[axis] = -infinity;
    } else {
      (*packing_.max)[axis] = infinity;
    }
  }
}

}  // namespace carom
