#include "simulation/yields.hpp"

#include <fmt/core.h>

#include <set>

#include "scene/feeds.hpp"
#include "setup/fill/order.hpp"

namespace carom {
namespace {

/// Those that can go down a sink, or have.
std::set<std::string> flowing_materials(const World& world, const SinkAccounts& sunk) {
  std::set<std::string> materials;
  for (const Kind& kind : world.kinds) {
    if (!kind.fixed) materials.insert(kind.material);
  }
  for (const auto& account : sunk) materials.insert(account.first.second);
  return materials;
}

double mass_in(const SinkAccounts& sunk, const SinkAccounts::key_type& account) {
  const auto found = sunk.find(account);
  return found == sunk.end() ? 0 : found->second.value();
}

void add_sink_yield(std::vector<std::string> keys, const SinkYield& yield, std::vector<SummaryEntry>& entries) {
  keys.insert(keys.end(), {yield.name, "mass"});
  entries.push_back({keys, yield.mass});
  keys.back() = "mass_rate";
  entries.push_back({keys, yield.mass_rate ? Value(*yield.mass_rate) : Value()});
}

}  // namespace

std::vector<FillYield> fill_yields(const Scene& scene, const World& world, const Frame& frame) {
  std::vector<FillYield> yields;
  for (const Feed& feed : world.feeds) {
    const auto waits = [&](Index body) {
      return body < frame.presence.size() && frame.presence[body] == Presence::waiting;
    };
    Index count = 0;
    Precise mass;
    for (; count < feed.count && !waits(feed.first + count); ++count) mass += world.mass[feed.first + count];
    FillYield yield{fmt::format("fill{}", feed.fill + 1), count, mass.value(), feed.count - count};
    if (const Fill& fill = scene.fills[feed.fill]; has_sieve(fill)) {
      yield.passing = count == 0 ? std::vector<double>()
                                 : passing_of(fill.sieve, {world.diameter.data() + feed.first, count},
                                              {world.mass.data() + feed.first, count});
    }
    yields.push_back(std::move(yield));
  }
  for (std::size_t index = 0; index < scene.fills.size(); ++index) {
    const Fill& fill = scene.fills[index];
    if (fill.stage.empty() || !is_feed(fill)) continue;
    yields.push_back({fmt::format("fill{}", index + 1)});
    if (has_sieve(fill)) yields.back().passing.emplace();
  }
  return yields;
}

std::vector<SinkReport> sink_reports(const Scene& scene, const World& world, const Observation& seen,
                                     const Baseline& baseline) {
  std::vector<SinkReport> reports;
  if (scene.sinks.empty()) return reports;
  const std::optional<Baseline::Mark>& mark = baseline.warmed_up;
  const bool is_averaging = mark && mark->time < seen.time;
  const std::set<std::string> materials = flowing_materials(world, seen.ledger.sunk);
  for (Index sink = 0; sink < scene.sinks.size(); ++sink) {
    SinkReport report{{scene.sinks[sink].name}};
    double rate = 0;
    for (const std::string& material : materials) {
      SinkYield part{material, mass_in(seen.ledger.sunk, {sink, material})};
      if (is_averaging)
        part.mass_rate = (part.mass - mass_in(mark->ledger.sunk, {sink, material})) / (seen.time - mark->time);
      report.mass += part.mass;
      rate += part.mass_rate.value_or(0);
      if (materials.size() > 1) report.materials.push_back(std::move(part));
    }
    if (is_averaging) report.mass_rate = rate;
    reports.push_back(std::move(report));
  }
  return reports;
}

void add_yields(const Summary& summary, std::vector<SummaryEntry>& entries) {
  for (const FillYield& fill : summary.fills) {
    entries.push_back({{"fills", fill.name, "count"}, static_cast<double>(fill.count)});
    entries.push_back({{"fills", fill.name, "mass"}, fill.mass});
    entries.push_back(
        {{"fills", fill.name, "waiting"}, fill.waiting ? Value(static_cast<double>(*fill.waiting)) : Value()});
    if (!fill.passing) continue;
    const Value::List shares(fill.passing->begin(), fill.passing->end());
    entries.push_back({{"fills", fill.name, "passing"}, shares.empty() ? Value() : Value(shares)});
  }
  for (const SinkReport& sink : summary.sinks) {
    add_sink_yield({"sinks"}, sink, entries);
    for (const SinkYield& material : sink.materials)
      add_sink_yield({"sinks", sink.name, "material"}, material, entries);
  }
}

}  // namespace carom
