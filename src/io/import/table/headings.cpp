#include "io/import/table/headings.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <unordered_map>

#include "base/text.hpp"
#include "io/import/table/cells.hpp"
#include "io/import/table/units.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

using Vocabulary = std::unordered_map<std::string, Meaning>;

Row words_of(std::string_view list) {
  Row words;
  split_words(list, words);
  return words;
}

Vocabulary make_vocabulary() {
  Vocabulary known;
  const auto scalar = [&](std::string_view names, Meaning meaning) {
    for (const std::string_view name : words_of(names)) known.emplace(name, meaning);
  };
  // A star stands for the axis. Stems that are whole words may also follow it.
  const auto vector = [&](std::string_view patterns, Meaning meaning) {
    for (const std::string_view pattern : words_of(patterns)) {
      for (int axis = 0; axis < 3; ++axis) {
        std::string name(pattern);
        name[name.find('*')] = axis_letters[axis];
        const Meaning along{component(meaning.quantity, axis), meaning.rank, meaning.form};
        if (name.size() > 3 && pattern.ends_with('*'))
          known.emplace(name.back() + name.substr(0, name.size() - 1), along);
        known.emplace(std::move(name), along);
      }
    }
  };
  vector("*", {Quantity::x});
  vector("pos* position* positions* coord* coords* coordinate* coordinates* center* centre* centroid* location*",
         {Quantity::x, 1});
  vector("points* point* c* *c *u", {Quantity::x, 2});
  vector("*s", {Quantity::x, 3, Meaning::fraction_of_box});
  vector("*su", {Quantity::x, 4, Meaning::fraction_of_box});
  vector("p* r*", {Quantity::x, 5});
  vector("v*", {Quantity::vx});
  vector("vel* velo* velocity* velocities* speed*", {Quantity::vx, 1});
  vector("momenta* momentum*", {Quantity::vx, 3, Meaning::momentum});
  vector("w* omega* ω*", {Quantity::wx});
  vector("spin* angvel* angularvel* angularvelocity*", {Quantity::wx, 1});
  scalar("diameter diameters diam dia width", {Quantity::size});
  scalar("radius radii rad", {Quantity::size, 1, Meaning::radius});
  scalar("d", {Quantity::size, 2});
  scalar("r", {Quantity::size, 3, Meaning::radius});
  scalar("shapex shapey shapez asphericalshapex asphericalshapey asphericalshapez",
         {Quantity::size, 4, Meaning::half_axis});
  scalar("blockiness1 blockiness2", {Quantity::blockiness});
  scalar("angle angles", {Quantity::angle});
  scalar("theta θ orientation rotation", {Quantity::angle, 1});
  scalar("shape", {Quantity::shape});
  scalar("mass masses", {Quantity::mass});
  scalar("m", {Quantity::mass, 1});
  scalar("density rho", {Quantity::density});
  scalar("id identifier", {Quantity::id});
  scalar("material", {Quantity::type, 0, Meaning::material});
  scalar("type", {Quantity::type, 1});
  scalar("matid materialid typeid", {Quantity::type, 2});
  scalar("species element typelabel", {Quantity::type, 3});
  scalar("name", {Quantity::name});
  scalar("frame", {Quantity::frame});
  scalar("time", {Quantity::frame, 1});
  scalar("step timestep", {Quantity::frame, 2});
  scalar("mol idmultisphere", {Quantity::molecule});
  scalar("clumpid", {Quantity::clump});
  return known;
}

std::optional<Meaning> meaning_of(std::string name, int dimensions) {
  static const Vocabulary known = make_vocabulary();
  // These are single numbers in so few dimensions.
  if (dimensions == 1 && (name == "position" || name == "velocity")) name += 'x';
  if (dimensions == 2 && (name == "spin" || name == "omega" || name == "angularvelocity")) name += 'z';
  const auto found = known.find(name);
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

/// The runs of letters and digits, as far as any heading could need.
Row tokens_of(std::string_view text) {
  constexpr std::size_t most_tokens = 8;
  const auto is_letter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte >= 0x80; };
  Row tokens;
  for (std::size_t i = 0; i < text.size() && tokens.size() < most_tokens; ++i) {
    const std::size_t start = i;
    while (i < text.size() && is_letter(text[i])) ++i;
    if (i > start) tokens.push_back(text.substr(start, i - start));
  }
  return tokens;
}

bool starts_a_unit(std::string_view token) {
  static const Row others = words_of("in kg g mg lb s ms sec rad radians rpm deg degrees ° hz");
  return !length_in(token).empty() || std::find(others.begin(), others.end(), token) != others.end();
}

std::optional<Heading> read_heading(const std::string& lower, int dimensions) {
  static const Row owners = words_of("particle body grain sphere ball atom initial");
  if (lower.empty() || lower.size() > 100) return std::nullopt;
  Row tokens = tokens_of(lower);
  if (tokens.size() > 1 && std::find(owners.begin(), owners.end(), tokens[0]) != owners.end()) {
    tokens.erase(tokens.begin());
  }

  // The name is the longest run of tokens that is known and has nothing after it but a unit.
  std::optional<Heading> heading;
  std::string name;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto meaning = meaning_of(name += tokens[i], dimensions);
    if (!meaning) continue;
    const std::string_view rest = trimmed(std::string_view(lower).substr(tokens[i].end() - lower.c_str()));
    const bool is_last = i + 1 == tokens.size();
    if (is_last || rest.find_first_of("([") == 0 || starts_a_unit(tokens[i + 1])) heading = {*meaning, unit_in(rest)};
  }
  return heading;
}

/// ParaView numbers a vector's components, as Points:0 or Points_0. Alone, v_0 is no such thing, nor v_1 to v_3.
void letter_components(std::vector<std::string>& headings) {
  const std::set<std::string> all(headings.begin(), headings.end());
  for (std::string& heading : headings) {
    if (heading.size() < 3 || heading.back() < '0' || heading.back() > '2') continue;
    const std::string stem = heading.substr(0, heading.size() - 1);
    const bool is_vector = all.contains(stem + '0') && all.contains(stem + '1');
    if (all.contains(stem + '3') || !(stem.ends_with(':') || (stem.ends_with('_') && is_vector))) continue;
    const bool is_velocity = stem.size() == 2 && stem[0] == 'u';  // as OpenFOAM has it
    heading = (is_velocity ? "velocity " : stem) + axis_letters[heading.back() - '0'];
  }
}

/// Some letters mean what they do only in company.
void read_letters(const std::vector<std::string>& headings, std::vector<std::optional<Heading>>& known) {
  const auto place_of = [&](std::string_view letter) {
    const auto is_it = [&](std::string_view heading) {
      return heading.substr(0, heading.find_first_of(" ([_")) == letter;
    };
    return static_cast<std::size_t>(std::ranges::find_if(headings, is_it) - headings.begin());
  };
  const auto has = [&](std::string_view letter) { return place_of(letter) < headings.size(); };
  if (has("r") && has("g") && has("b")) known[place_of("r")].reset();  // it is red

  const bool has_velocity = std::ranges::any_of(known, [](const std::optional<Heading>& it) {
    return it && it->meaning.quantity >= Quantity::vx && it->meaning.quantity <= Quantity::vz;
  });
  if (has_velocity || !has("u") || !has("v")) return;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t index = place_of(std::string_view("uvw").substr(axis, 1));
    if (index == headings.size() || known[index]) continue;
    known[index] = {{component(Quantity::vx, axis)}, unit_in(std::string_view(headings[index]).substr(1))};
  }
}

/// Angles and shapes mean something only to a plane that has shapes, or else in Carom's own tables, after the mass.
void drop_idle_shapes(const std::vector<std::string>& headings, const Glossary& glossary,
                      std::vector<std::optional<Heading>>& known) {
  const auto is_own = [&](std::size_t place) {
    if (place > 0 && headings[place] == "shape") --place;
    return place > 0 && headings[place] == "angle" &&
           (headings[place - 1] == "mass" || headings[place - 1] == "masses");
  };
  for (std::size_t place = 0; place < known.size(); ++place) {
    std::optional<Heading>& heading = known[place];
    if (!heading || (heading->meaning.quantity != Quantity::angle && heading->meaning.quantity != Quantity::shape))
      continue;
    const bool needs_a_plane = heading->meaning.quantity == Quantity::angle && glossary.dimensions != 2;
    if (needs_a_plane || !(glossary.has_shapes || is_own(place))) heading.reset();
  }
}

}  // namespace

std::vector<std::optional<Heading>> read_headings(const std::vector<std::string>& texts, const Glossary& glossary) {
  std::vector<std::string> headings;
  headings.reserve(texts.size());
  for (const std::string& text : texts) {
    const bool is_computed = glossary.has_computes && text.size() > 2 && text[1] == '_';
    headings.push_back(is_computed ? "" : lower_case(text));
  }
  letter_components(headings);
  std::vector<std::optional<Heading>> known;
  known.reserve(headings.size());
  for (const std::string& heading : headings) known.push_back(read_heading(heading, glossary.dimensions));
  read_letters(headings, known);
  drop_idle_shapes(headings, glossary, known);
  return known;
}

std::string unit_in(std::string_view text) {
  const std::string lower = lower_case(text_of(text));
  Row tokens = tokens_of(lower);
  if (tokens.size() > 1 && tokens[0] == "in" && !length_in(tokens[1]).empty()) tokens.erase(tokens.begin());
  std::string unit;
  for (const std::string_view token : tokens) unit.append(unit.empty() ? "" : " ").append(token);
  return unit;
}

}  // namespace carom
