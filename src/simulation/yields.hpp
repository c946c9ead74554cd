#pragma once

#include "simulation/report.hpp"

// What the summary says of the bodies that come and go.

namespace carom {

std::vector<FillYield> fill_yields(const Scene& scene, const World& world, const Frame& frame);
std::vector<SinkReport> sink_reports(const Scene& scene, const World& world, const Observation& seen,
                                     const Baseline& baseline);

/// The entries under `fills` and `sinks`.
void add_yields(const Summary& summary, std::vector<SummaryEntry>& entries);

}  // namespace carom
