#include "io/import/atom_style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "io/import/table/columns.hpp"

namespace carom {
namespace {

/// Empty for a word that is no style.
std::string_view headings_of_style(std::string_view word, const LineReader& lines) {
  static const std::map<std::string_view, std::string_view> styles{{"sphere", "id type diameter density x y z"},
                                                                   {"granular", "id type diameter density x y z"},
                                                                   {"bpm/sphere", "id mol type diameter density x y z"},
                                                                   {"atomic", "id type x y z"},
                                                                   {"charge", "id type q x y z"},
                                                                   {"dipole", "id type q x y z mux muy muz"},
                                                                   {"bond", "id mol type x y z"},
                                                                   {"angle", "id mol type x y z"},
                                                                   {"molecular", "id mol type x y z"},
                                                                   {"full", "id mol type q x y z"}};
  constexpr std::string_view others =
      " amoeba apip body convex dielectric dpd edpd electron ellipsoid line mdpd meso oxdna peri rheo smd sph spin "
      "superquadric tdpd template tri wavepacket ";

  const std::string_view stem = word.substr(0, word.find('/'));  // as in sphere/kk
  if (const auto found = styles.find(word.starts_with("bpm/sphere") ? "bpm/sphere" : stem); found != styles.end()) {
    return found->second;
  }
  if (others.find(fmt::format(" {} ", stem)) != std::string_view::npos) {
    lines.refuse(
        fmt::format("the atom style {} is not one that Carom reads. Save it as sphere or atomic.", shown(word)));
  }
  return {};
}

/// A row starts as in the style atomic. Each sub-style then adds the columns that are not there yet.
std::string hybrid_headings(const Row& words, const LineReader& lines) {
  Row headings{"id", "type", "x", "y", "z"};
  Row added;
  bool has_sub_style = false;
  for (const std::string_view word : words) {
    split_words(headings_of_style(word, lines), added);
    has_sub_style = has_sub_style || !added.empty();
    for (const std::string_view heading : added) {
      if (std::ranges::count(headings, heading) == 0) headings.push_back(heading);
    }
  }
  if (!has_sub_style) {
    lines.refuse(R"(the atom style hybrid does not say what its columns are. Add its sub-styles in order, as in )"
                 R"("Atoms # hybrid sphere molecular".)");
  }
  return fmt::format("{}", fmt::join(headings, " "));
}

}  // namespace

std::optional<AtomStyle> atom_style_in(std::string_view comment, const LineReader& lines) {
  std::string text = lower_case(comment);
  std::ranges::replace(text, ',', ' ');
  Row words;
  split_words(text, words);
  if (words.empty()) return std::nullopt;
  if (words[0].starts_with("hybrid")) return AtomStyle{"hybrid", hybrid_headings(words, lines)};
  if (const std::string_view headings = headings_of_style(words[0], lines); !headings.empty()) {
    return AtomStyle{std::string(words[0]), std::string(headings)};
  }
  const Columns listed(words, {});
  if (listed[Quantity::id].index != 0 || !listed.has(Quantity::type) || !listed.has(Quantity::z)) return std::nullopt;
  return AtomStyle{"of the comment", text};
}

}  // namespace carom
