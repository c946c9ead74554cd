#include "math/rotation.hpp"

namespace carom {
namespace {

Vec unit_along(int axis) {
  Vec direction;
  direction[axis] = 1;
  return direction;
}

/// About one of the three axes, by the angle of up to a quarter turn that has this cosine and sine.
Quaternion rotation_about(int axis, const Angle& angle) {
  const Vec part = angle.sine * unit_along(axis);
  return normalised({1 + angle.cosine, part.x, part.y, part.z});
}

}  // namespace

double arctangent(double y, double x) {
  if (y == 0) return 0;
  const double length = std::sqrt(x * x + y * y);
  const double tangent = std::clamp(x > 0 ? y / (length + x) : (length - x) / y, -1e100, 1e100);  // of half of it
  return 2 * tangent * arctan_ratio(squared(tangent));
}

Vec turn_of(const Quaternion& rotation) {
  const Vec axis = std::copysign(1.0, rotation.w) * Vec{rotation.x, rotation.y, rotation.z};
  const double sine = norm(axis);
  return sine == 0 ? Vec{} : 2 * arctangent(sine, std::abs(rotation.w)) / sine * axis;
}

PrincipalAxes principal_axes_of(const Tensor& tensor) {
  Quaternion axes;
  const auto entry = [&](int row, int column) {
    const Vec v = rotated(unit_along(column), axes);
    return dot(rotated(unit_along(row), axes),
               {dot(tensor.rows[0], v), dot(tensor.rows[1], v), dot(tensor.rows[2], v)});
  };
  // Jacobi's method. Each sweep doubles the digits, so these are more than enough.
  for (int turn = 0; turn < 3 * 12; ++turn) {
    const int p = (turn + 1) % 3;
    const int q = (turn + 2) % 3;
    if (std::abs(entry(p, q)) <= 1e-15 * std::abs(tensor.trace())) continue;
    const double cotangent = (entry(p, p) - entry(q, q)) / (2 * entry(p, q));  // of twice the angle
    const double tangent = std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::sqrt(1 + squared(cotangent)));
    const double cosine = 1 / std::sqrt(1 + squared(tangent));
    axes = normalised(axes * rotation_about(turn % 3, {cosine, tangent * cosine}));
  }
  // A quarter turn about the third axis swaps two.
  for (const int first : {0, 1, 0}) {
    if (entry(first, first) > entry(first + 1, first + 1))
      axes = normalised(axes * rotation_about((first + 2) % 3, {0, 1}));
  }
  return {{entry(0, 0), entry(1, 1), entry(2, 2)}, axes};
}

}  // namespace carom
