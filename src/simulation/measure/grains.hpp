#pragma once

#include <span>
#include <vector>

#include "carom/summary.hpp"
#include "world/solver.hpp"

// The bodies and their contacts at one moment, and what is measured from them.

namespace carom {

/// A body that is present, as a measurement sees it.
struct Grain {
  Index body = 0;
  Vec position;  ///< from the world's origin
  Vec velocity;
  /// Love and Weber's sum of arm x force over its contacts, which is its stress times its volume.
  Dyad force_moment{};
};

/// Those that are present, in order.
std::vector<Grain> grains_of(const World& world, const Observation& seen);

/// Adds the welds to a solver's forces, drops what carries none, and puts them in an order that no solver decides.
std::vector<ContactForce> network_of(std::vector<ContactForce> forces, const Frame& frame);

void add_force_moments(const World& world, const std::vector<ContactForce>& network, std::vector<Grain>& grains);

/// Its length, area or volume, by the world's dimensions.
inline double size_of_body(const World& world, Index body) {
  return size_of(natural_shape(world.dimensions), world.diameter[body]);
}

/// 0 if there are none.
double mean_diameter_of(const World& world, std::span<const Grain> grains);

/// The angle of the free surface of a bed, in degrees. None without gravity, or if the grains make no bed.
std::optional<double> slope_of(const World& world, std::span<const Grain> grains);

/// Lacey's index, over cells that have a corner at `anchor`. None unless there are two materials and two cells.
std::optional<double> mixing_of(const World& world, std::span<const Grain> grains, const Vec& anchor,
                                std::optional<double> cell);

/// `grains` have their force moments.
ProbeReading read_probe(const Probe& probe, std::size_t index, const World& world, const Box& box, const Ledger& ledger,
                        std::span<const Grain> grains);
void add_probe_entries(const Summary& summary, std::vector<SummaryEntry>& entries);

// These two throw InputError if what is asked for will not do.
FieldGrid fields_of(const World& world, const Box& box, std::span<const Grain> grains, std::optional<double> cell);
RadialDistribution rdf_of(const World& world, const Box& box, std::span<const Grain> grains,
                          std::optional<double> reach, std::size_t shells);

}  // namespace carom
