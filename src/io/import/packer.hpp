#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "carom/scene.hpp"
#include "io/files/line_reader.hpp"
#include "io/import/file_box.hpp"
#include "io/import/shape_column.hpp"
#include "io/import/table/cells.hpp"
#include "io/import/table/columns.hpp"
#include "scene/keys/accessors.hpp"

namespace carom {

/// Turns rows into a packing, for the readers of every format. Whatever it refuses, it refuses at the present line.
class Packer {
 public:
  Packer(LineReader& lines, const Scene& scene, const Import& import, double most_bodies)
      : lines_(lines),
        scene_(scene),
        import_(import),
        glossary_{.dimensions = scene.dimensions, .chosen = import.columns, .has_shapes = !scene.shapes.empty()},
        most_bodies_(most_bodies) {}

  /// A cell as a number, which messages call `what`.
  double number(const Row& row, std::size_t index, const char* what, const Range& range = any_number);
  std::int64_t whole(const Row& row, std::size_t index, const char* what, double high);
  /// The number of bodies that a header announces in its first cell.
  std::size_t announced(const Row& row);
  /// Lets numbers have a decimal comma. Unless `is_certain`, one such as 1,234 does not show that they do.
  /// If it is certain, 1.234 is the doubtful one.
  void allow_decimal_commas(bool is_certain);

  /// Minds a row that the file stops in, since its last number may have lost digits. A program ends each row.
  void check_ending(const Row& row, bool is_from_a_program);

  /// Why `use` would refuse these, if it would.
  [[nodiscard]] std::string fault_of(const Columns& columns) const;
  void use(Columns columns);
  /// Forgets the bodies so far, and makes room for `count`.
  void start_frame(std::size_t count);
  /// Refuses a row that does not have one cell for each column.
  void check_width(const Row& row) const;
  void add(const Row& row);
  /// Takes velocity and spin alone from a row, for a body that is there already.
  void set_motion(std::size_t body, const Row& row, const Columns& columns);

  /// Takes a column off the list of those that are left out.
  void excuse(std::size_t index);
  /// Lets bodies that share a molecule run free. False if none do.
  bool free_molecules();

  void sort_by_id();
  /// After sorting.
  [[nodiscard]] std::size_t body_with_id(std::int64_t id) const;

  void warn(const std::string& message);
  [[nodiscard]] std::size_t size() const { return packing_.position.size(); }
  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Import& import() const { return import_; }
  [[nodiscard]] const Glossary& glossary() const { return glossary_; }
  [[nodiscard]] FileBox& box() { return box_; }
  [[nodiscard]] Packing& packing() { return packing_; }
  Packing finish();

 private:
  /// The first number in the file that has a certain decimal mark.
  struct Mark {
    int line = 0;
    std::string cell;
  };

  std::optional<double> parse(std::string_view cell);
  double unusual_number(std::string_view cell, std::size_t index, const char* what, const Range& range);
  void note(Mark& mark, std::string_view cell);
  [[noreturn]] void refuse_number(std::string_view cell, std::size_t index, const char* what, const char* words) const;
  [[noreturn]] void refuse_count(const std::string& bodies) const;
  Vec vector(const Row& row, const Columns& columns, Quantity first, const char* what);
  Vec position(const Row& row);
  int type(const Row& row);
  void add_name(std::string_view cell);
  void add_angle_and_shape(const Row& row);
  double diameter(const Row& row, const Column& column);
  void check_repeat(const Row& row, const Column& repeat);
  [[noreturn]] void refuse_superquadric(const Column& column) const;
  std::optional<double> shared_molecule();
  void name_left_out();

  LineReader& lines_;
  const Scene& scene_;
  const Import& import_;
  Glossary glossary_;
  double most_bodies_;
  Columns columns_;
  std::vector<Column> left_out_;
  std::vector<std::size_t> unheaded_;  ///< columns that have been empty so far
  int changes_of_columns_ = 0;
  Packing packing_;
  FileBox box_{lines_, packing_};
  ShapeColumn shapes_{lines_, scene_, packing_};
  double radians_ = 1;  ///< in one of the angles' unit
  std::vector<std::int64_t> ids_;
  std::vector<double> molecules_;
  std::unordered_map<std::string, int> type_of_label_;
  std::unordered_set<std::string> names_;
  bool names_repeat_ = false;

  bool allows_commas_ = false;
  bool commas_are_decimal_ = false;
  bool points_are_decimal_ = true;
  Mark point_;
  Mark comma_;
};

}  // namespace carom
