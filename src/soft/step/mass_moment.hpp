#pragma once

#include "base/communicator.hpp"
#include "soft/bodies/particles.hpp"

namespace carom::soft {

/// The sum of m x, which gravity's torque needs in every step. A pass over the bodies would be costly, so it is carried
/// along by the momentum that the ledger says they have.
struct MassMoment {
  PreciseVec sum;  ///< when forces were last found
  Vec unbooked;    ///< the bodies' momentum, less the impulse from outside so far

  /// `impulse` is all that they have had from outside, up to the last kick.
  static MassMoment measured(const World& world, const Particles& particles, const Communicator& comm, double last_step,
                             const Vec& impulse);
};

}  // namespace carom::soft
