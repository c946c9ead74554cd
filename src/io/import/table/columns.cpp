#include "io/import/table/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "io/import/table/headings.hpp"
#include "io/import/table/units.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

/// The headings that a scene has named, with their meanings.
std::vector<Column> chosen_columns(const Import::Headings& keys) {
  std::vector<Column> chosen;
  const auto choose = [&](const std::string& heading, Quantity quantity, Meaning::Form form = Meaning::plain) {
    if (!heading.empty()) chosen.push_back({{quantity, Meaning::chosen, form}, Column::absent, heading});
  };
  int place = 0;
  for (const std::string& heading : {keys.x, keys.y, keys.z, keys.vx, keys.vy, keys.vz, keys.wx, keys.wy, keys.wz}) {
    choose(heading, component(Quantity::x, place++));
  }
  choose(keys.diameter, Quantity::size);
  choose(keys.radius, Quantity::size, Meaning::radius);
  choose(keys.angle, Quantity::angle);
  choose(keys.shape, Quantity::shape);
  choose(keys.mass, Quantity::mass);
  choose(keys.density, Quantity::density);
  choose(keys.id, Quantity::id);
  choose(keys.material, Quantity::type, Meaning::material);
  choose(keys.name, Quantity::name);
  choose(keys.frame, Quantity::frame);
  return chosen;
}

}  // namespace

Columns::Columns(const Row& headings, const Glossary& glossary) : width_(headings.size()) {
  std::vector<std::string> texts;
  texts.reserve(std::min(width_, most));
  for (std::size_t index = 0; index < std::min(width_, most); ++index) texts.push_back(text_of(headings[index]));
  const std::vector<std::optional<Heading>> usual = read_headings(texts, glossary);
  std::vector<Column> chosen = chosen_columns(glossary.chosen);

  for (std::size_t index = 0; index < texts.size(); ++index) {
    const std::string& text = texts[index];
    if (std::ranges::count(glossary.chosen.ignore, text) > 0) continue;
    all_.push_back({{}, index, excerpt(text)});
    bool is_chosen = false;
    for (Column& choice : chosen) {
      if (choice.heading != text) continue;
      is_chosen = true;
      choice.index = index;
      choice.unit = unit_in(std::string_view(text).substr(std::min(text.find_first_of("(["), text.size())));
      claim(choice);
    }
    if (const auto& known = usual[index]; known && !is_chosen)
      claim({known->meaning, index, excerpt(text), known->unit});
  }

  // A size may have several headings, and none is more to be believed than another.
  std::erase_if(repeats_, [&](const Column& repeat) {
    const int best = at(repeat.quantity).rank;
    return repeat.rank != best && (repeat.quantity != Quantity::size || best == Meaning::chosen);
  });
  // The choice of a density would be in vain beside a mass.
  if (at(Quantity::density).rank == Meaning::chosen && at(Quantity::mass).rank != Meaning::chosen) {
    at(Quantity::mass) = {};
    std::erase_if(repeats_, [](const Column& repeat) { return repeat.quantity == Quantity::mass; });
  }
  if (const auto unmet = std::ranges::find(chosen, Column::absent, &Column::index); unmet != chosen.end()) {
    unmet_choice_ = fmt::format("the import's columns name the heading {}, which this file lacks. {}",
                                excerpt(unmet->heading), suggestion(unmet->heading, texts));
  }
}

Columns Columns::of(std::string_view headings, const Glossary& glossary) {
  Row words;
  split_words(headings, words);
  return {words, glossary};
}

void Columns::claim(const Column& column) {
  Column& used = at(column.quantity);
  if (used.index == Column::absent) {
    used = column;
  } else {
    repeats_.push_back(column.rank < used.rank ? std::exchange(used, column) : column);
  }
}

void Columns::widen(std::size_t width) {
  for (; width_ < width; ++width_) all_.push_back({{}, width_});
}

void Columns::take_ids_as_names() {
  if (!has(Quantity::name)) at(Quantity::name) = at(Quantity::id);
  at(Quantity::name).quantity = Quantity::name;
  at(Quantity::id) = {};
  std::erase_if(repeats_, [](const Column& repeat) { return repeat.quantity == Quantity::id; });
}

bool Columns::take_units(const Row& cells) {
  if (std::all_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.empty() || cell == "-"; })) {
    return true;
  }
  const std::size_t x = (*this)[Quantity::x].index;
  if (x >= cells.size() || (cells[x].find_first_of("([") != 0 && length_in(unit_in(cells[x])).empty())) return false;
  for (Column& column : columns_) {
    const std::string unit = column.index < cells.size() ? unit_in(cells[column.index]) : "";
    if (unit.empty()) continue;  // the heading's stands
    const bool is_at_odds =
        column.quantity == Quantity::angle && !column.unit.empty() && radians_in(unit) != radians_in(column.unit);
    column.unit = is_at_odds ? fmt::format("both {} and {}", column.unit, unit) : unit;
  }
  return true;
}

std::size_t Columns::recognised() const {
  return std::count_if(columns_.begin(), columns_.end(), [](const Column& it) { return it.index != Column::absent; });
}

bool Columns::holds_a_measure(std::size_t index) const {
  return std::any_of(columns_.begin(), columns_.end(),
                     [&](const Column& it) { return it.index == index && it.quantity <= Quantity::density; });
}

std::vector<Column> Columns::left_out() const {
  std::vector<Column> left = all_;
  std::erase_if(left, [&](const Column& column) {
    if (column.index == (*this)[Quantity::density].index) return !has(Quantity::mass);
    const auto is_it = [&](const Column& read) { return read.index == column.index; };
    return std::ranges::any_of(columns_, is_it) || std::ranges::any_of(repeats_, is_it);
  });
  return left;
}

std::string Columns::fault(int dimensions) const {
  if (width_ > most)
    return fmt::format("a file may have at most {} columns. Leave out those that are not needed.", most);
  if (!unmet_choice_.empty()) return unmet_choice_;
  for (int axis = 0; axis < dimensions; ++axis) {
    if (has(component(Quantity::x, axis))) continue;
    return fmt::format(
        R"(no column gives {0}, which a scene with dimensions = {1} needs. Name one in the [[import]], as in )"
        R"(columns.{0} = "its heading".)",
        axis_letters[axis], dimensions);
  }
  const auto is_momentum = [](const Column& column) { return column.form == Meaning::momentum; };
  if (std::ranges::any_of(columns_, is_momentum) && !has(Quantity::mass)) {
    return "the file gives momenta but no masses. Save it with masses, or with velocities.";
  }
  return {};
}

}  // namespace carom
