#pragma once

#include <array>

#include "math/orderless_sum.hpp"
#include "world/stress.hpp"

namespace carom::soft {

struct OrderlessDyad {
  std::array<OrderlessSum, 6> parts;

  OrderlessDyad() = default;
  explicit OrderlessDyad(double bound) { parts.fill(OrderlessSum(bound)); }

  void add(const Dyad& term) {
    for (std::size_t k = 0; k < parts.size(); ++k) parts[k].add(term.parts[k]);
  }
  [[nodiscard]] Dyad value() const {
    Dyad sum;
    for (std::size_t k = 0; k < parts.size(); ++k) sum.parts[k] = parts[k].value();
    return sum;
  }
};

/// The sums of a step in which the box moves.
struct FlowTally {
  OrderlessSum side_work;  ///< of the forces between bodies and images
  OrderlessSum work;       ///< on bodies, as the flow changes and as they wrap
  OrderlessVec impulse;    ///< likewise

  template <class Visit>
  void pair_with(const FlowTally& other, const Visit& visit) {
    visit(side_work, other.side_work);
    visit(work, other.work);
    for (const auto axis : {&OrderlessVec::x, &OrderlessVec::y, &OrderlessVec::z})
      visit(impulse.*axis, other.impulse.*axis);
  }
};

/// The sums of a step in which the stress is taken.
struct StressTally {
  OrderlessDyad virial;  ///< r F^T
  OrderlessSum spans;    ///< r^2, of contacts and welds
  OrderlessSum beams;    ///< the same of bonds, each x its resistance: see Servo
  OrderlessDyad flux;    ///< m v v^T
  OrderlessVec momentum;
  OrderlessSum mass;
  OrderlessSum bodies;

  template <class Visit>
  void pair_with(const StressTally& other, const Visit& visit) {
    for (std::size_t k = 0; k < virial.parts.size(); ++k) {
      visit(virial.parts[k], other.virial.parts[k]);
      visit(flux.parts[k], other.flux.parts[k]);
    }
    for (const auto sum : {&StressTally::spans, &StressTally::beams, &StressTally::mass, &StressTally::bodies})
      visit(this->*sum, other.*sum);
    for (const auto axis : {&OrderlessVec::x, &OrderlessVec::y, &OrderlessVec::z})
      visit(momentum.*axis, other.momentum.*axis);
  }
};

struct BoxTally {
  bool has_flow = false;
  bool has_stress = false;
  FlowTally flow;
  StressTally stress;

  [[nodiscard]] bool is_open() const { return has_flow || has_stress; }
};

}  // namespace carom::soft
