#pragma once

#include <array>
#include <cstdint>

#include "carom/measure.hpp"
#include "geometry/flow.hpp"
#include "math/precise.hpp"

namespace carom {

/// A sum of symmetrised outer products, by its six components: xx, yy, zz, xy, xz and yz.
struct Dyad {
  std::array<double, 6> parts{};

  /// (a b^T + b a^T) / 2
  static Dyad product(const Vec& a, const Vec& b) {
    return {{a.x * b.x, a.y * b.y, a.z * b.z, (a.x * b.y + a.y * b.x) / 2, (a.x * b.z + a.z * b.x) / 2,
             (a.y * b.z + a.z * b.y) / 2}};
  }
  /// weight x v v^T
  static Dyad square(double weight, const Vec& v) {
    const Vec w = weight * v;
    return {{w.x * v.x, w.y * v.y, w.z * v.z, w.x * v.y, w.x * v.z, w.y * v.z}};
  }

  [[nodiscard]] Vec diagonal() const { return {parts[0], parts[1], parts[2]}; }
  [[nodiscard]] Stress as_stress() const { return {parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]}; }
  [[nodiscard]] double trace() const { return parts[0] + parts[1] + parts[2]; }

  Dyad& operator+=(const Dyad& other) {
    for (std::size_t k = 0; k < parts.size(); ++k) parts[k] += other.parts[k];
    return *this;
  }
  friend Dyad operator*(double scale, Dyad a) {
    for (double& part : a.parts) part *= scale;
    return a;
  }
  friend Dyad operator+(Dyad a, const Dyad& b) { return a += b; }
  friend Dyad operator-(const Dyad& a, const Dyad& b) { return a + -1 * b; }
};

/// A periodic box's part of the ledger: integrals over time. Velocities leave out the box's flow.
struct BoxAccount {
  /// Of sum m v v^T + sum r F^T, which is the stress x the volume of the world's box. It may be sampled, so its trace
  /// is left to `Ledger::virial`.
  Dyad moment;
  Precise twice_kinetic;
  double bodies = 0;       ///< of the number that can move, under soft contacts
  Flow strain;             ///< of the box's rates
  std::uint64_t gaps = 0;  ///< it grows whenever something acts that `moment` leaves out

  /// A body's velocity changed evenly by `change`. `weight` is its mass x that time, and `trace` the integral of m v^2.
  void add_motion(double trace, double weight, const Vec& first, const Vec& change) {
    twice_kinetic += trace;
    moment += Dyad::square(weight, first + change / 2);
    if (change != Vec{}) moment += Dyad::square(weight / 12, change);
  }
};

}  // namespace carom
