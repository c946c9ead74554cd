#include "scene/feeds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scene/check.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

/// An analysis may list its sieves from either end.
Fill::Sieve finest_first(Fill::Sieve sieve) {
  if (sieve.sizes.front() > sieve.sizes.back()) {
    std::reverse(sieve.sizes.begin(), sieve.sizes.end());
    std::reverse(sieve.passing.begin(), sieve.passing.end());
  }
  return sieve;
}

void check_curve(const Scene& scene, const TableId& table, const Fill::Sieve& sieve) {
  const auto& [sizes, passing] = sieve;
  if (sizes.front() < limits::smallest_positive) {
    refuse(scene, table, "sieve.sizes",
           "a sieve's sizes must be above 0. For the pan, give the size of the finest grains that are to be made.");
  }
  for (std::size_t k = 1; k < sizes.size(); ++k) {
    if (sizes[k] <= sizes[k - 1]) {
      refuse(scene, table, "sieve.sizes",
             fmt::format("the size {} is out of order, or there twice. Sort the sieves by size.", sizes[k]));
    }
    if (passing[k] >= passing[k - 1]) continue;
    refuse(scene, table, "sieve.passing",
           fmt::format("this sieve curve falls: {} passes the size {}, but only {} the larger size {}. Give the share "
                       "of the mass that passes each sieve, and not what stays on it.",
                       passing[k - 1], sizes[k - 1], passing[k], sizes[k]));
  }
  if (passing.front() != 0) {
    refuse(scene, table, "sieve.passing",
           fmt::format("{} passes the finest sieve, and nothing says how fine that is. Add a size below {} that 0 "
                       "passes.",
                       passing.front(), sizes.front()));
  }
  if (passing.back() != 1 && passing.back() != 100) {
    refuse(
        scene, table, "sieve.passing",
        fmt::format("{} passes the coarsest sieve, where it must be 1, or 100 in percent. Add a size that all passes.",
                    passing.back()));
  }
}

void check_sieve(const Scene& scene, const TableId& table, const Fill& fill) {
  const Fill::Sieve& sieve = fill.sieve;
  if (sieve.sizes.size() < 2 || sieve.sizes.size() != sieve.passing.size()) {
    refuse(scene, table, "sieve.sizes",
           fmt::format("this sieve has {} sizes and {} shares. Give two or more of each, and as many of one as of the "
                       "other, as in {{sizes = [1, 2, 4], passing = [0, 30, 100]}}.",
                       sieve.sizes.size(), sieve.passing.size()));
  }
  if (fill.diameter[1] > 0)
    refuse(scene, table, "diameter", "sieve takes the place of diameter. Remove one of the two.");
  if (fill.mass) {
    refuse(
        scene, table, "mass",
        "a sieve shares the mass out by size, so the bodies cannot all have one mass. Give their material a density, "
        "or the fill a total_mass.");
  }
  check_curve(scene, table, finest_first(sieve));
}

void check_amount(const Scene& scene, const TableId& table, const Fill& fill) {
  if (!is_counted(fill) && (fill.count > 0 || (fill.total_mass && fill.packing))) {
    refuse(scene, table, fill.total_mass ? "total_mass" : "packing",
           "count, total_mass and packing each say how much there is. Keep one of them.");
  }
  if (is_measured_by_time(fill) && scene.origins.contains(table.origin_key("count"))) {
    refuse(scene, table, "count",
           "count = 0 leaves nothing to pour. Remove it to pour until then, or remove the fill.");
  }
  if (fill.packing && is_poured(fill)) {
    refuse(scene, table, "packing", "bodies that are poured do not stay in their region. Use total_mass or count.");
  }
}

void check_pouring(const Scene& scene, const TableId& table, const Fill& fill) {
  if (!is_poured(fill)) {
    if (fill.start == 0 && !fill.until) return;
    refuse(scene, table, fill.until ? "until" : "start",
           "start and until say when a fill is poured. Add a rate or a mass_rate, or remove them.");
  }
  const char* key = fill.rate ? "rate" : "mass_rate";
  if (fill.rate && fill.mass_rate)
    refuse(scene, table, "mass_rate", "mass_rate takes the place of rate. Remove one of the two.");
  need_soft_contacts(scene, table, key, "pouring at a rate");
  if (fill.pattern == Pattern::lattice)
    refuse(scene, table, "pattern", fmt::format("bodies that are poured fall at random. Remove pattern or {}.", key));
  if (is_measured_by_time(fill) && *fill.until <= fill.start)
    refuse(scene, table, "until", fmt::format("until must come after start, which is {}. Raise it.", fill.start));
}

void check_fixed_fill(const Scene& scene, const TableId& table, const Fill& fill) {
  for (const auto& [key, is_given] : {std::pair("velocity", fill.velocity != Vec{}),
                                      {"temperature", fill.temperature > 0},
                                      {"rate", fill.rate.has_value()},
                                      {"mass_rate", fill.mass_rate.has_value()}}) {
    if (!is_given) continue;
    refuse(scene, table, key,
           fmt::format("this [[fill]] is fixed, so it cannot have a {}. Remove one of the two keys.", key));
  }
}

}  // namespace

std::array<double, 2> diameter_range(const Fill& fill) {
  if (!has_sieve(fill)) return fill.diameter;
  // Sieves that hold nothing back, or let nothing through, are left out.
  const Fill::Sieve sieve = finest_first(fill.sieve);
  const auto size_at = [&](auto share) { return sieve.sizes[share - sieve.passing.begin()]; };
  return {size_at(std::upper_bound(sieve.passing.begin(), sieve.passing.end(), 0.0) - 1),
          size_at(std::lower_bound(sieve.passing.begin(), sieve.passing.end(), sieve.passing.back()))};
}

double whole_of(const Fill::Sieve& sieve) { return std::max(sieve.passing.front(), sieve.passing.back()); }

void refuse_retiming_of_open_pour(const Scene& scene, const KeyPath& path) {
  const std::size_t number = number_in_name(lower_case(path.owner), "fill").value_or(0);
  if (number == 0 || number > scene.fills.size() || !is_measured_by_time(scene.fills[number - 1])) return;
  const std::string key = lower_case(path.key);
  if (key != "rate" && key != "mass_rate" && key != "start" && key != "until") return;
  throw InputError(
      fmt::format("fill{}.{} decides how many bodies there are, so it cannot change in a run. Give the fill a "
                  "total_mass or a count.",
                  number, key));
}

void check_feed(const Scene& scene, std::size_t index) {
  const Fill& fill = scene.fills[index];
  const TableId table{"fill", index};
  if (has_sieve(fill)) check_sieve(scene, table, fill);
  check_amount(scene, table, fill);
  if (fill.fixed) check_fixed_fill(scene, table, fill);
  check_pouring(scene, table, fill);
}

}  // namespace carom
