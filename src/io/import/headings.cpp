#include "io/import/headings.hpp"

#include <algorithm>
#include <unordered_map>

#include "io/import/cells.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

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
  scalar("mass masses", {Quantity::mass});
  scalar("m", {Quantity::mass, 1});
  scalar("density rho", {Quantity::density});
  scalar("id identifier", {Quantity::id});
  scalar("material", {Quantity::type, 0, Meaning::material});
  scalar("type", {Quantity::type, 1});
  scalar("matid materialid typeid", {Quantity::type, 2});
  scalar("species element", {Quantity::type, 3});
  scalar("name", {Quantity::name});
  scalar("frame", {Quantity::frame});
  scalar("time", {Quantity::frame, 1});
  scalar("step timestep", {Quantity::frame, 2});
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
  static const Row others = words_of("in kg g mg lb s ms sec rad rpm deg hz");
  return !length_in(token).empty() || std::find(others.begin(), others.end(), token) != others.end();
}

}  // namespace

std::optional<Heading> read_heading(std::string_view text, int dimensions) {
  static const Row owners = words_of("particle body grain sphere ball atom initial");
  if (text.empty() || text.size() > 100) return std::nullopt;
  std::string lower = lower_case(text_of(text));
  // ParaView numbers the components: Points:0.
  if (const std::size_t colon = lower.size() - 2; lower.size() > 2 && lower[colon] == ':') {
    if (lower.back() >= '0' && lower.back() <= '2') lower.back() = axis_letters[lower.back() - '0'];
  }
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

std::string unit_in(std::string_view text) {
  const std::string lower = lower_case(text_of(text));
  Row tokens = tokens_of(lower);
  if (tokens.size() > 1 && tokens[0] == "in" && !length_in(tokens[1]).empty()) tokens.erase(tokens.begin());
  std::string unit;
  for (const std::string_view token : tokens) unit.append(unit.empty() ? "" : " ").append(token);
  return unit;
}

std::string_view length_in(std::string_view unit) {
  static const std::vector<Row> spellings{words_of("m metre meter metres meters"),
                                          words_of("mm millimetres millimeters"),
                                          words_of("cm centimetres centimeters"),
                                          words_of("µm μm um micron microns"),
                                          words_of("in inch inches"),
                                          words_of("px pixel pixels"),
                                          words_of("ft feet"),
                                          words_of("nm"),
                                          words_of("km")};
  const std::string_view first = unit.substr(0, unit.find(' '));
  for (const Row& names : spellings) {
    if (std::find(names.begin(), names.end(), first) != names.end()) return names[0];
  }
  return {};
}

}  // namespace carom
