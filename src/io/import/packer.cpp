#include "io/import/packer.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "base/large_vector.hpp"
#include "io/import/formats.hpp"
#include "io/import/table/units.hpp"
#include "scene/check.hpp"
#include "scene/names.hpp"
#include "setup/import.hpp"

namespace carom {
namespace {

constexpr std::size_t most_labels = 10'000;
constexpr int most_changes_of_columns = 1000;

std::string_view cell_at(const Row& row, std::size_t index) { return index < row.size() ? row[index] : ""; }

std::string advice_to_ignore(const Column& column) {
  return fmt::format("add columns.ignore = [{}] to the [[import]]", to_string(Value(column.heading)));
}

/// Rows out of order land all over a column, and with small pages most of the time goes into finding them.
template <class Item>
void make_room(std::vector<Item>& column, std::size_t count) {
  if (count <= column.capacity()) return;
  column.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = HugePageAllocator<Item>::huge_page;
  void* start = column.data();
  std::size_t bytes = count * sizeof(Item);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

/// A column that is zero throughout takes no memory.
void store(std::vector<Vec>& column, std::size_t body, const Vec& value, std::size_t expected) {
  if (value == Vec{}) return;
  if (column.empty()) make_room(column, expected);
  if (column.size() <= body) column.resize(body + 1);
  column[body] = value;
}

/// For each place, the row that belongs there.
using Order = std::vector<std::uint32_t>;

/// Ids usually have few gaps, and can then be counted into place in linear time.
Order order_of(const std::vector<std::int64_t>& ids) {
  Order order(ids.size());
  const auto highest = static_cast<std::size_t>(*std::max_element(ids.begin(), ids.end()));
  if (highest > 4 * ids.size()) {
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return ids[a] < ids[b]; });
    return order;
  }
  std::vector<std::uint32_t> place(highest + 2);
  for (const std::int64_t id : ids) ++place[id + 1];
  std::partial_sum(place.begin(), place.end(), place.begin());
  for (std::uint32_t row = 0; row < ids.size(); ++row) order[place[ids[row]]++] = row;
  return order;
}

template <class Item>
void reorder(std::vector<Item>& column, const Order& order) {
  if (column.empty()) return;
  column.resize(order.size());
  std::vector<Item> sorted;
  make_room(sorted, order.size());
  for (const std::uint32_t row : order) sorted.push_back(std::move(column[row]));
  column = std::move(sorted);
}

}  // namespace

void Packer::allow_decimal_commas(bool is_certain) {
  allows_commas_ = true;
  commas_are_decimal_ = is_certain;
  points_are_decimal_ = !is_certain;
}

void Packer::note(Mark& mark, std::string_view cell) {
  if (mark.line != 0) return;
  mark = {lines_.line(), shown(cell)};
  if (point_.line == 0 || comma_.line == 0) return;
  lines_.refuse(
      fmt::format("{} on line {} has a point and {} on line {} a comma, so one of them may part thousands. Save the "
                  "numbers with one decimal mark and no thousands separator.",
                  point_.cell, point_.line, comma_.cell, comma_.line));
}

std::optional<double> Packer::parse(std::string_view cell) {
  std::optional<double> value = parse_number(cell);
  if (!value) {
    const bool has_comma = cell.find(',') != std::string_view::npos;
    if (has_comma && !allows_commas_) return std::nullopt;
    value = parse_typed_number(cell);
    if (value && has_comma) {
      note(comma_, cell);
      commas_are_decimal_ = commas_are_decimal_ || !could_be_thousands(cell, ',');
    }
  }
  if (value && cell.find('.') != std::string_view::npos) {
    note(point_, cell);
    points_are_decimal_ = points_are_decimal_ || !could_be_thousands(cell, '.');
  }
  return value;
}

void Packer::refuse_number(std::string_view cell, std::size_t index, const char* what, const char* words) const {
  lines_.refuse(fmt::format("the {} in column {} is {}, but must be {}.{}", what, index + 1, shown(cell), words,
                            has_grouped_digits(cell) ? " Save the numbers with no thousands separator." : ""));
}

double Packer::number(const Row& row, std::size_t index, const char* what, const Range& range) {
  const std::string_view cell = cell_at(row, index);
  // Nearly every cell is a plain number, and says nothing new about the decimal mark.
  double plain = 0;
  const auto [end, error] = fast_float::from_chars(cell.begin(), cell.end(), plain);
  const bool is_plain = error == std::errc() && end == cell.end() && plain >= range.low && plain <= range.high;
  if (is_plain && (!allows_commas_ || (point_.line != 0 && points_are_decimal_))) return plain;
  return unusual_number(cell, index, what, range);
}

double Packer::unusual_number(std::string_view cell, std::size_t index, const char* what, const Range& range) {
  const std::optional<double> value = parse(cell);
  if (!value || !(*value >= range.low && *value <= range.high)) {
    const bool is_huge = value && std::isfinite(*value) && std::abs(*value) > limits::largest_number;
    refuse_number(cell, index, what, is_huge ? "at most 1e50 in size" : range.words);
  }
  return *value;
}

std::int64_t Packer::whole(const Row& row, std::size_t index, const char* what, double high) {
  const Range range{0, high, "a whole number, 0 or more"};
  const double value = number(row, index, what, range);
  if (value != std::floor(value)) refuse_number(row[index], index, what, range.words);
  return static_cast<std::int64_t>(value);
}

void Packer::refuse_count(const std::string& bodies) const {
  lines_.refuse(fmt::format("{} are more than the {:.0f} that this machine can run. Use fewer.", bodies, most_bodies_));
}

std::size_t Packer::announced(const Row& row) {
  if (number(row, 0, "number of atoms") > most_bodies_) refuse_count(shown(row[0]) + " atoms");
  return whole(row, 0, "number of atoms", most_bodies_);
}

void Packer::check_ending(const Row& row, bool is_from_a_program) {
  if (!lines_.stops_in_a_word()) return;
  const std::string doubt =
      fmt::format("the file stops at {} with no line end, so that number may be cut short.", shown(row.back()));
  if (is_from_a_program) lines_.refuse(doubt + " Copy the file again, or end the line if it is whole.");
  warn(doubt + " If it is whole, end the line.");
}

void Packer::start_frame(std::size_t count) {
  const auto clear = [](auto&... column) { (column.clear(), ...); };
  clear(ids_, molecules_, packing_.position, packing_.velocity, packing_.spin, packing_.diameter, packing_.density,
        packing_.mass, packing_.type, packing_.name, packing_.angle, packing_.shape);
  if (!names_.empty()) names_ = decltype(names_)();  // clearing it would sweep all its buckets, frame after frame
  make_room(packing_.position, count);
  if (columns_.has(Quantity::id)) make_room(ids_, count);
  if (columns_.has(Quantity::type)) make_room(packing_.type, count);
  if (columns_.has(Quantity::size)) make_room(packing_.diameter, count);
  if (columns_.has(Quantity::mass)) make_room(packing_.mass, count);
  if (columns_.has(Quantity::density)) make_room(packing_.density, count);
  lines_.allow(LineReader::bytes_per_item);
}

void Packer::use(Columns columns) {
  if (changes_of_columns_++ > most_changes_of_columns) {
    lines_.refuse(fmt::format("the columns change over {} times. Keep the last frame alone.", most_changes_of_columns));
  }
  if (const std::string fault = fault_of(columns); !fault.empty()) lines_.refuse(fault);
  columns_ = std::move(columns);
  radians_ = radians_in(columns_[Quantity::angle].unit).value_or(1);
  left_out_.clear();
  unheaded_.clear();
  for (const Column& column : columns_.left_out()) {
    if (column.heading.empty()) {
      unheaded_.push_back(column.index);
    } else {
      left_out_.push_back(column);
    }
  }
}

std::string Packer::fault_of(const Columns& columns) const {
  const std::string fault = columns.fault(scene_.dimensions);
  return fault.empty() ? unit_fault(columns, import_.scale) : fault;
}

void Packer::excuse(std::size_t index) {
  std::erase_if(left_out_, [&](const Column& column) { return column.index == index; });
}

void Packer::check_width(const Row& row) const {
  if (row.size() == columns_.width()) return;
  lines_.refuse(fmt::format("this row has {} columns, but should have {}. Mend it, or copy the file again.", row.size(),
                            columns_.width()));
}

Vec Packer::vector(const Row& row, const Columns& columns, Quantity first, const char* what) {
  Vec value;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t index = columns[component(first, axis)].index;
    if (index != Column::absent) value[axis] = number(row, index, what);
  }
  return value;
}

Vec Packer::position(const Row& row) {
  Vec position = vector(row, columns_, Quantity::x, "position");
  for (int axis = 0; axis < 3; ++axis) {
    const Column& column = columns_[component(Quantity::x, axis)];
    if (column.form != Meaning::fraction_of_box) continue;
    if (!packing_.min || !packing_.max) {
      lines_.refuse(
          fmt::format("{} is a fraction of the box, but the file has no box. If it is a length, rename it {}.",
                      column.heading, axis_letters[axis]));
    }
    const double low = (*packing_.min)[axis];
    position[axis] = low + position[axis] * ((*packing_.max)[axis] - low);
    if (!(std::abs(position[axis]) <= limits::largest_number))
      lines_.refuse("this position is too far outside the box.");
  }
  return position;
}

int Packer::type(const Row& row) {
  const Column& column = columns_[Quantity::type];
  const std::string_view cell = cell_at(row, column.index);
  if (cell.empty() || cell == "-1") return 0;  // Yade's material that has no number
  if (cell[0] < 'A' && parse_typed_number(cell)) {
    // Alloys have names like 304.
    const bool is_name = column.form == Meaning::material && find_material(scene_, std::string(cell)) != nullptr;
    if (!is_name) return static_cast<int>(whole(row, column.index, "type", 1e9));
  }

  std::vector<std::string>& labels = packing_.labels;
  const auto [entry, is_new] = type_of_label_.try_emplace(std::string(cell), -1 - static_cast<int>(labels.size()));
  if (is_new) {
    if (labels.size() == most_labels) lines_.refuse(fmt::format("a file may name at most {} types.", most_labels));
    labels.push_back(excerpt(text_of(cell)));
    if (column.form == Meaning::material && material_of_type(scene_, labels.back()) == nullptr) {
      warn(fmt::format("the scene has no [material.{}], so such bodies take the import's material.", labels.back()));
    }
  }
  return entry->second;
}

void Packer::add_name(std::string_view cell) {
  if (names_repeat_ || cell.empty() || number_in_name(cell, "body")) return;
  std::string name = text_of(cell);
  if (name.size() > limits::name_bytes) {
    lines_.refuse(fmt::format("this name is longer than {} bytes. Shorten it.", limits::name_bytes));
  }
  if (names_.insert(name).second) {
    packing_.name.resize(size() - 1);
    packing_.name.push_back(std::move(name));
    return;
  }
  warn(fmt::format("the name {} comes again on line {}, so the file's names are not used.", name, lines_.line()));
  names_repeat_ = true;
  packing_.name.clear();
}

void Packer::add(const Row& row) {
  if (static_cast<double>(size()) + 1 > most_bodies_) refuse_count("this file's bodies");
  lines_.allow(LineReader::bytes_per_item + 32 * row.size());
  const auto index = [&](Quantity quantity) { return columns_[quantity].index; };

  if (columns_.has(Quantity::id)) ids_.push_back(whole(row, index(Quantity::id), "id", 1e15));
  if (columns_.has(Quantity::type)) packing_.type.push_back(type(row));
  packing_.position.push_back(position(row));
  if (columns_.has(Quantity::size)) packing_.diameter.push_back(diameter(row, columns_[Quantity::size]));
  if (columns_.has(Quantity::mass)) packing_.mass.push_back(number(row, index(Quantity::mass), "mass", positive));
  if (columns_.has(Quantity::density)) {
    packing_.density.push_back(number(row, index(Quantity::density), "density", positive));
  }
  set_motion(size() - 1, row, columns_);
  add_angle_and_shape(row);
  if (columns_.has(Quantity::name)) add_name(cell_at(row, index(Quantity::name)));
  for (const Column& repeat : columns_.repeats()) check_repeat(row, repeat);
  if (columns_.has(Quantity::blockiness) && number(row, index(Quantity::blockiness), "blockiness") != 2) {
    refuse_superquadric(columns_[Quantity::blockiness]);
  }
  if (columns_.has(Quantity::clump) && number(row, index(Quantity::clump), "clump") >= 0) {
    lines_.refuse(fmt::format("this sphere is part of a clump, which Carom cannot run. To set it free, {}.",
                              advice_to_ignore(columns_[Quantity::clump])));
  }
  if (columns_.has(Quantity::molecule)) {
    const double molecule = parse_typed_number(cell_at(row, index(Quantity::molecule))).value_or(0);
    if (molecule > 0) molecules_.push_back(molecule);
  }
  std::erase_if(unheaded_, [&](std::size_t place) {
    const bool is_filled = !cell_at(row, place).empty();
    if (is_filled) left_out_.push_back({{}, place, fmt::format("number {} (no heading)", place + 1)});
    return is_filled;
  });
}

void Packer::add_angle_and_shape(const Row& row) {
  if (columns_.has(Quantity::angle))
    packing_.angle.push_back(radians_ * number(row, columns_[Quantity::angle].index, "angle"));
  if (columns_.has(Quantity::shape))
    packing_.shape.push_back(shapes_.number_of(cell_at(row, columns_[Quantity::shape].index)));
}

double Packer::diameter(const Row& row, const Column& column) {
  if (column.form == Meaning::plain) return number(row, column.index, "diameter", positive);
  return 2 * number(row, column.index, "radius", positive);
}

void Packer::check_repeat(const Row& row, const Column& repeat) {
  const Column& used = columns_[repeat.quantity];
  const std::string_view first = cell_at(row, used.index);
  const std::string_view second = cell_at(row, repeat.index);
  if (repeat.quantity == Quantity::size) {
    // OVITO's spheres have half axes of 0, and LAMMPS prints six digits.
    if (repeat.form == Meaning::half_axis && parse_number(second) == 0) return;
    if (std::abs(diameter(row, repeat) / diameter(row, used) - 1) < 2e-5) return;
  } else if (first == second ||
             (parse_typed_number(first) && parse_typed_number(first) == parse_typed_number(second))) {
    return;
  }
  if (repeat.form == Meaning::half_axis || repeat.quantity == Quantity::blockiness) refuse_superquadric(repeat);
  lines_.refuse(fmt::format("columns {} and {} both give {}, and disagree: {} is {}, but {} is {}. Remove one, or {}.",
                            used.index + 1, repeat.index + 1,
                            repeat.quantity == Quantity::size ? "the size" : used.heading, used.heading, shown(first),
                            repeat.heading, shown(second), advice_to_ignore(repeat)));
}

void Packer::refuse_superquadric(const Column& column) const {
  lines_.refuse(
      fmt::format("by its {}, this body is a superquadric or an ellipsoid, which Carom cannot run. To run it as "
                  "a sphere, list the columns of its shape in the import's columns.ignore.",
                  column.heading));
}

bool Packer::free_molecules() {
  const bool are_shared = shared_molecule().has_value();
  molecules_ = {};
  return are_shared;
}

std::optional<double> Packer::shared_molecule() {
  std::ranges::sort(molecules_);
  const auto twice = std::ranges::adjacent_find(molecules_);
  return twice == molecules_.end() ? std::nullopt : std::optional(*twice);
}

void Packer::set_motion(std::size_t body, const Row& row, const Columns& columns) {
  // Rows may come in any order, and reading one takes as long as fetching its place.
  if (body < packing_.velocity.size()) fetch_early(&packing_.velocity[body]);
  if (body < packing_.spin.size()) fetch_early(&packing_.spin[body]);
  Vec velocity = vector(row, columns, Quantity::vx, "velocity");
  for (int axis = 0; axis < 3; ++axis) {
    if (columns[component(Quantity::vx, axis)].form == Meaning::momentum) velocity[axis] /= packing_.mass[body];
  }
  const std::size_t expected = packing_.position.capacity();
  store(packing_.velocity, body, velocity, expected);
  store(packing_.spin, body, vector(row, columns, Quantity::wx, "spin"), expected);
}

void Packer::sort_by_id() {
  if (!std::is_sorted(ids_.begin(), ids_.end())) {
    const Order order = order_of(ids_);
    const auto arrange = [&](auto&... column) { (reorder(column, order), ...); };
    arrange(ids_, packing_.position, packing_.velocity, packing_.spin, packing_.diameter, packing_.density,
            packing_.mass, packing_.type, packing_.name, packing_.angle, packing_.shape);
  }
  // Ids that are all 0 mean that the file has none.
  const auto twice = std::adjacent_find(ids_.begin(), ids_.end());
  if (twice != ids_.end() && ids_.back() != 0) {
    lines_.refuse_at(0, fmt::format("the file has the id {} twice. Give each body its own.", *twice));
  }
}

std::size_t Packer::body_with_id(std::int64_t id) const {
  const bool has_no_gaps = !ids_.empty() && ids_.back() - ids_.front() + 1 == std::ssize(ids_);
  if (has_no_gaps && id >= ids_.front() && id <= ids_.back()) return id - ids_.front();
  const auto found = std::lower_bound(ids_.begin(), ids_.end(), id);
  if (found == ids_.end() || *found != id) lines_.refuse(fmt::format("no atom above has the id {}.", id));
  return static_cast<std::size_t>(found - ids_.begin());
}

void Packer::warn(const std::string& message) {
  constexpr std::size_t most_warnings = 10;
  if (packing_.warnings.size() < most_warnings) packing_.warnings.push_back(message);
}

Packing Packer::finish() {
  if (comma_.line != 0 && !commas_are_decimal_) {
    lines_.refuse_at(comma_.line, fmt::format("the comma in {} could be a decimal mark or part thousands. Save the "
                                              "numbers with decimal points and no thousands separator.",
                                              comma_.cell));
  }
  if (point_.line != 0 && !points_are_decimal_) {
    lines_.refuse_at(point_.line, fmt::format("among semicolons, the point in {0} could be a decimal mark or part "
                                              "thousands. Save the numbers with no thousands separator, or write {0}0 "
                                              "if it is a decimal mark.",
                                              point_.cell));
  }
  if (const auto molecule = shared_molecule()) {
    const Column& column = columns_[Quantity::molecule];
    lines_.refuse_at(0, fmt::format("several spheres share the {} {}, so they are a clump or a molecule, which Carom "
                                    "cannot run. To set them free, {}.",
                                    column.heading, *molecule, advice_to_ignore(column)));
  }
  if (!gives_boundary(scene_)) box_.lift_shrunk_sides();
  sort_by_id();
  for (std::vector<Vec>* column : {&packing_.velocity, &packing_.spin}) {
    if (!column->empty()) column->resize(size());
  }
  if (size() == 0) warn("it has no bodies.");
  name_left_out();
  return std::move(packing_);
}

void Packer::name_left_out() {
  std::vector<std::string> names;
  for (const Column& column : left_out_) {
    if (std::ranges::count(names, column.heading) == 0) names.push_back(column.heading);
  }
  if (names.empty()) return;
  packing_.warnings.push_back(fmt::format(
      R"({} left out: {}. In the [[import]], columns.vx = "heading" reads a column, and columns.ignore lists those not wanted.)",
      names.size() == 1 ? "this column is" : "these columns are", fmt::join(names, ", ")));
}

}  // namespace carom
