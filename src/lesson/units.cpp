#include <algorithm>
#include <array>
#include <cstdlib>
#include <initializer_list>
#include <utility>

#include "base/text.hpp"
#include "carom/lesson.hpp"
#include "lesson/dimension.hpp"
#include "scene/keys/key_path.hpp"

namespace carom {
namespace {

constexpr Dimension of_energy{1, 2, -2, "J"};
constexpr Dimension of_momentum{1, 1, -1};
constexpr Dimension of_angular_momentum{1, 2, -1};

Dimension dimension_of_key(const std::string& key, int dimensions) {
  const std::initializer_list<std::pair<std::string_view, Dimension>> table{
      {" time duration hold step warmup until start safe_step contact_time ", {0, 0, 1}},
      {" position diameter width radius length min max point center size at slack gap offset from_point to_point "
       "rotate.center vibrate.amplitude shear_offset cell cylinder.center cylinder.radius ",
       {0, 1, 0}},
      {" mass removed_mass total_mass entered left ", {1, 0, 0}},
      {" mass_rate ", {1, 0, -1}},
      {" sieve.sizes ", {0, 1, 0}},
      {" velocity speed ", {0, 1, -1}},
      {" displacement refine ", {0, 1, 0}},
      {" surface_velocity ", {0, 1, -1}},
      {" peak_force ", {1, 1, -2, "N"}},
      {" work ", of_energy},
      {" power ", {1, 2, -3, "W"}},
      {" wear ", {0, 3, 0}},
      {" wear_coefficient ", {-1, 1, 2, "1/Pa"}},
      {" gravity ", {0, 1, -2}},
      {" angle bridge.contact_angle ", {.has_angle = true}},
      {" spin rotate.rate ", {.time = -1, .has_angle = true}},
      {" vibrate.frequency ", {0, 0, -1, "Hz"}},
      {" strain_rate shear_rate ", {0, 0, -1}},
      {" momentum ", of_momentum},
      {" impulse ", {1, 1, -1, "N·s"}},
      {" angular_impulse ", of_angular_momentum},
      {" force thrust normal_force tension ", {1, 1, -2, "N"}},
      {" torque ", {1, 2, -2, "N·m"}},
      {" temperature kinetic_energy ", of_energy},
      {" inertia ", {1, 2, 0}},
      {" stiffness tangential_stiffness ", {1, 0, -2, "N/m"}},
      {" drag damping ", {1, 0, -1}},
      {" attraction ", {-1, 3, -2}},
      {" density ", {1, -dimensions, 0}},
      {" surface_energy bridge.surface_tension ", {1, 0, -2, "N/m"}},
      {" bridge.volume ", {0, 3, 0}},
      {" youngs_modulus cohesion tensile_strength shear_strength ", {1, -1, -2, "Pa"}},
      {" pressure xx yy zz xy xz yz ",
       {1, 2 - dimensions, -2, dimensions == 3 ? "Pa" : (dimensions == 2 ? "N/m" : "N")}}};
  for (const auto& [keys, dimension] : table) {
    if (keys.find(' ' + key + ' ') != std::string_view::npos) return dimension;
  }
  return {};
}

void append_factor(std::string& product, const std::string& unit, int power) {
  constexpr std::array<const char*, 3> exponents{"", "²", "³"};
  product += (product.empty() ? "" : "·") + unit + exponents.at(power - 1);
}

}  // namespace

Dimension dimension_of(std::string_view path, int dimensions) {
  const KeyPath parts(path);
  if (!parts.setting.empty()) return dimension_of(parts.setting, dimensions);
  const std::string owner = lower_case(parts.owner);
  if (const std::size_t dot = path.find('.', std::size("stages"));
      owner.starts_with("stages.") && dot != std::string::npos)
    return dimension_of(path.substr(dot + 1), dimensions);
  const std::string key = lower_case(parts.key);
  if (key == "error" || owner == "view") return {};
  if (owner == "energy") return of_energy;
  if (owner == "momentum") return of_momentum;
  return owner == "angular_momentum" ? of_angular_momentum : dimension_of_key(key, dimensions);
}

std::string unit_of(const Scene& scene, std::string_view path) {
  const Dimension dimension = dimension_of(path, scene.dimensions);
  const auto& [length, mass, time] = scene.units;
  if (length.empty() && mass.empty() && time.empty()) return {};
  if (!dimension.si.empty() && length == "m" && mass == "kg" && time == "s") return std::string(dimension.si);

  std::string above = dimension.has_angle ? "rad" : "";
  std::string below;
  for (const auto& [unit, power] :
       {std::pair{mass, dimension.mass}, {length, dimension.length}, {time, dimension.time}}) {
    if (power == 0) continue;
    if (unit.empty()) return {};
    append_factor(power > 0 ? above : below, unit, std::abs(power));
  }
  if (below.empty()) return above;
  return (above.empty() ? "1" : above) + '/' + (below.find("·") == std::string::npos ? below : '(' + below + ')');
}

std::string with_unit(const Scene& scene, std::string_view path) {
  const std::string unit = unit_of(scene, path);
  return std::string(path) + (unit.empty() ? "" : " (" + unit + ')');
}

}  // namespace carom
