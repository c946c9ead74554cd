#pragma once

#include "simulation/report.hpp"

// The bodies as a material: how dense they are, how they touch, and the stress in a periodic box.

namespace carom {

/// Adds the facts of the present, and if there is a `mark`, the averages since then.
void add_bulk(const World& world, const Observation& seen, const Holdings& held, const Baseline::Mark* mark,
              Summary& summary);

/// One entry for each component that the scene has, under the keys `owner`.
void add_stress_entries(const std::vector<std::string>& owner, const std::optional<Stress>& stress, int dimensions,
                        std::vector<SummaryEntry>& entries);
void add_bulk_entries(const Summary& summary, std::vector<SummaryEntry>& entries);

/// The shortest time in which a Rayleigh wave goes half way round a body. None unless a body's material has moduli.
std::optional<double> rayleigh_time(const Scene& scene, const World& world);

/// Virials are booked for the volume of the world's box. This makes those since a mark hold for another, `factor` times
/// as large.
void rescale_since(Baseline::Mark& mark, const Ledger& ledger, double factor);

/// The part of a mark that an old checkpoint lacks. Without it there is no stress or temperature until the next mark.
void transfer_box_part(Archive& archive, Baseline::Mark& mark);

}  // namespace carom
