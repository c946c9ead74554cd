#include "world/probes.hpp"

namespace carom {
namespace {

double mass_in_probe(const World& world, const Frame& frame, std::size_t probe, Index body) {
  const bool is_there = body < world.size() && probe < world.probes.size() && frame.has(body);
  return is_there && world.probes[probe].holds(world.kind[body], frame.position[body]) ? world.mass[body] : 0;
}

void book_gain(double mass, ProbeAccount& account) { (mass > 0 ? account.entered : account.left) += std::abs(mass); }

}  // namespace

void book_presence(const World& world, Index body, const Vec& position, double sign, Ledger& ledger) {
  for (std::size_t probe = 0; probe < world.probes.size(); ++probe) {
    if (world.probes[probe].holds(world.kind[body], position)) book_gain(sign * world.mass[body], ledger.probes[probe]);
  }
}

void book_edit_in_probes(const World& old, const Frame& before, const World& world, const Frame& after,
                         Ledger& ledger) {
  ledger.probes.resize(world.probes.size());
  for (std::size_t probe = 0; probe < world.probes.size(); ++probe) {
    for (Index body = 0; body < world.size(); ++body) {
      const double gain = mass_in_probe(world, after, probe, body) - mass_in_probe(old, before, probe, body);
      if (gain != 0) book_gain(gain, ledger.probes[probe]);
    }
  }
}

}  // namespace carom
