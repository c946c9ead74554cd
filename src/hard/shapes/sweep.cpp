#include "hard/shapes/sweep.hpp"

namespace carom::hard {

Sweep::Sweep(const VecSeries& shift, const Angle& heading, const Series& angle) : shift_(shift) {
  cosine_[0] = heading.cosine;
  sine_[0] = heading.sine;
  if (angle.size == 1) return;
  for (int k = 1; k <= taylor_order; ++k) {
    for (int j = 1; j <= std::min(k, angle.size - 1); ++j) {
      cosine_[k] -= j * angle[j] * sine_[k - j];
      sine_[k] += j * angle[j] * cosine_[k - j];
    }
    cosine_[k] /= k;
    sine_[k] /= k;
  }
  cosine_.keep(taylor_order + 1);
  sine_.keep(taylor_order + 1);
}

VecSeries Sweep::turned_back(const VecSeries& path) const {
  const int turn_terms = std::max(cosine_.size, sine_.size);
  VecSeries seen;
  seen.size = std::min(path.size + turn_terms - 1, taylor_order + 1);
  for (int i = 0; i < path.size; ++i) {
    for (int j = 0; j < std::min(turn_terms, seen.size - i); ++j)
      seen[i + j] += carom::turned_back(path[i], {cosine_[j], sine_[j]});
  }
  return seen;
}

Sweep Sweep::inverse() const {
  Sweep other = *this;
  other.pivot_ = std::exchange(other.shift_[0], {});
  for (int k = 1; k < shift_.size; ++k) other.shift_[k] = -shift_[k];
  other.shift_ = turned_back(other.shift_);
  other.shift_[0] = pivot_;
  for (int k = 0; k < sine_.size; ++k) other.sine_[k] = -sine_[k];
  return other;
}

VecSeries Sweep::path_of(const Vec& point) const {
  VecSeries path;
  path.size = std::max({shift_.size, cosine_.size, sine_.size});
  for (int k = 0; k < path.size; ++k)
    path[k] = (k < shift_.size ? shift_[k] : Vec{}) + turned(point - pivot_, {cosine_[k], sine_[k]});
  return path;
}

double Sweep::size_of_term(int k, double lever, double end) const {
  const double shift = k < shift_.size ? largest_component(shift_[k]) : 0;
  return std::ldexp(shift + lever * (std::abs(cosine_[k]) + std::abs(sine_[k])), k * std::ilogb(end));
}

void Sweep::shorten(double lever, double end, double negligible) {
  int terms = taylor_order + 1;
  while (terms > 3 && size_of_term(terms - 1, lever, end) < negligible) --terms;
  shift_.keep(std::min(terms, shift_.size));
  cosine_.keep(terms);
  sine_.keep(terms);
}

}  // namespace carom::hard
