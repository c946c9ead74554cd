#include "io/import/columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/import/cells.hpp"
#include "io/import/headings.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace carom {

Columns::Columns(const Row& headings, int dimensions) {
  for (const std::string_view heading : headings) add(heading, dimensions);

  // Some letters mean what they do only in company.
  const auto place_of = [&](std::string_view letter) {
    const auto is_it = [&](std::string_view heading) {
      return lower_case(heading.substr(0, heading.find_first_of(" ([_"))) == letter;
    };
    return static_cast<std::size_t>(std::find_if(headings.begin(), headings.end(), is_it) - headings.begin());
  };
  const std::size_t nowhere = headings.size();
  if (place_of("g") != nowhere && place_of("b") != nowhere && place_of("r") == (*this)[Quantity::size].index) {
    drop(Quantity::size);  // it is red
  }
  if (has_vector(Quantity::vx) || place_of("u") == nowhere || place_of("v") == nowhere) return;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t index = place_of(std::string_view("uvw").substr(axis, 1));
    if (index == nowhere || holds_a_measure(index)) continue;
    claim({component(Quantity::vx, axis)}, index, headings[index], unit_in(headings[index].substr(1)));
  }
}

Columns Columns::of(std::string_view headings) {
  Row words;
  split_words(headings, words);
  return Columns(words);
}

void Columns::add(std::string_view heading, int dimensions) {
  const std::size_t index = width_++;
  if (index >= most) return;
  if (auto known = read_heading(heading, dimensions)) {
    claim(known->meaning, index, heading, std::move(known->unit));
  } else if (!heading.empty()) {
    unknown_.emplace_back(heading);
  }
}

void Columns::claim(const Meaning& meaning, std::size_t index, std::string_view heading, std::string unit) {
  Column& column = columns_[static_cast<std::size_t>(meaning.quantity)];
  if (column.index == Column::absent || meaning.rank < column.rank) {
    column = {meaning, index, Column::absent, shown(heading), std::move(unit)};
  } else if (meaning.rank == column.rank) {
    column.twin = index;
  }
}

void Columns::take_ids_as_names() {
  const Column& ids = (*this)[Quantity::id];
  if (!has(Quantity::name)) claim({Quantity::name}, ids.index, ids.heading, {});
  drop(Quantity::id);
}

bool Columns::take_units(const Row& cells) {
  if (std::all_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.empty() || cell == "-"; })) {
    return true;
  }
  const std::size_t x = (*this)[Quantity::x].index;
  if (x >= cells.size() || (cells[x].find_first_of("([") != 0 && length_in(unit_in(cells[x])).empty())) return false;
  for (Column& column : columns_) {
    if (column.index < cells.size()) column.unit = unit_in(cells[column.index]);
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

std::string Columns::fault(int dimensions) const {
  if (width_ > most)
    return fmt::format("a file may have at most {} columns. Leave out those that are not needed.", most);
  for (int axis = 0; axis < dimensions; ++axis) {
    if (has(component(Quantity::x, axis))) continue;
    return fmt::format("no column gives {0}, which a scene with dimensions = {1} needs. Add one, or rename it {0}.",
                       axis_letters[axis], dimensions);
  }
  for (const Column& column : columns_) {
    if (column.twin != Column::absent) {
      return fmt::format("columns {} and {} both give {}. Remove or rename one.", column.index + 1, column.twin + 1,
                         column.heading);
    }
    if (column.form == Meaning::momentum && !has(Quantity::mass)) {
      return "the file gives momenta but no masses. Save it with masses, or with velocities.";
    }
  }
  return unit_fault();
}

/// Carom converts no units, so those that a file states must agree.
std::string Columns::unit_fault() const {
  const Column* first = nullptr;
  for (const Quantity quantity :
       {Quantity::x, Quantity::y, Quantity::z, Quantity::size, Quantity::vx, Quantity::vy, Quantity::vz}) {
    const Column& column = (*this)[quantity];
    if (length_in(column.unit).empty()) continue;
    if (first == nullptr) first = &column;
    if (length_in(column.unit) == length_in(first->unit)) continue;
    return fmt::format("the column {} measures in {}, but {} in {}. Convert them to one unit of length.",
                       first->heading, length_in(first->unit), column.heading, length_in(column.unit));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Column& column = (*this)[component(Quantity::wx, axis)];
    for (const std::string_view unit : {"rpm", "deg", "°", "rev", "hz"}) {
      if (!column.unit.starts_with(unit)) continue;
      return fmt::format("the column {} measures in {}. Convert it to radians per unit time.", column.heading, unit);
    }
  }
  return {};
}

std::string Columns::doubtful_heading() const {
  const bool lacks_mass = !has(Quantity::mass) && !has(Quantity::density);
  const bool lacks_velocity = !has_vector(Quantity::vx);
  const bool lacks_spin = !has_vector(Quantity::wx);
  const std::array<std::pair<std::string_view, bool>, 12> hints{{{"mass", lacks_mass},
                                                                 {"weight", lacks_mass},
                                                                 {"dens", lacks_mass},
                                                                 {"vel", lacks_velocity},
                                                                 {"speed", lacks_velocity},
                                                                 {"vx", !has(Quantity::vx)},
                                                                 {"vy", !has(Quantity::vy)},
                                                                 {"vz", !has(Quantity::vz)},
                                                                 {"spin", lacks_spin},
                                                                 {"omega", lacks_spin},
                                                                 {"ang", lacks_spin},
                                                                 {"fixed", true}}};
  for (const std::string& heading : unknown_) {
    const std::string lower = lower_case(heading);
    for (const auto& [start, is_lacking] : hints) {
      if (is_lacking && lower.starts_with(start)) return shown(heading);
    }
  }
  return {};
}

}  // namespace carom
