#include <fmt/core.h>

#include "io/output/file_names.hpp"
#include "io/output/formats/formats.hpp"
#include "io/output/looks.hpp"

namespace carom {
namespace {

/// A file of frames, one after another. `--final` is such a file, with a single frame.
class BodiesOutput : public Output {
 public:
  BodiesOutput(const Context& context, bool is_final)
      : Output(context), extension_(extension_of(context.path)), is_final_(is_final) {
    if (extension_ == ".data" && has_shapes(simulation().layout())) {
      throw InputError(fmt::format(
          "{} cannot hold shapes, since its atoms are spheres. Write a .dump, .xyz, .csv, .vtp or .toml file.",
          context.path));
    }
  }

  void sample() override {
    if (extension_ == ".data") {
      write_lammps_data(simulation(), file());
    } else if (extension_ == ".dump" || extension_ == ".lammpstrj") {
      write_lammps_dump(simulation(), frames_, file());
    } else if (extension_ == ".xyz") {
      write_xyz(simulation(), file());
    } else if (extension_ == ".vtp") {
      write_vtp(simulation(), file());
    } else {
      if (frames_ == 0) begin_csv();
      write_csv_rows(simulation(), columns_, file());
    }
    ++frames_;
  }

  void finish() override {
    if (is_final_) sample();
  }

  /// An edit can start the following of angles, but the file must keep the columns that it began with.
  void transfer(Archive& archive) override {
    constexpr std::uint64_t angle_bit = std::uint64_t{1} << 62U;
    constexpr std::uint64_t shape_bit = angle_bit << 1U;
    constexpr std::uint64_t orientation_bit = angle_bit >> 1U;
    constexpr std::uint64_t material_bit = orientation_bit >> 1U;
    std::uint64_t state = frames_ | (columns_.angle ? angle_bit : 0) | (columns_.shape ? shape_bit : 0) |
                          (columns_.orientation ? orientation_bit : 0) | (columns_.material ? material_bit : 0);
    archive(state);
    frames_ = state % material_bit;
    columns_ = {.time = !is_final_,
                .angle = (state & angle_bit) != 0,
                .orientation = (state & orientation_bit) != 0,
                .shape = (state & shape_bit) != 0,
                .material = (state & material_bit) != 0};
  }

 private:
  void begin_csv() {
    columns_ = CsvColumns::of(simulation().layout());
    columns_.time = !is_final_;
    write_csv_heading(simulation().scene().dimensions, columns_, file());
  }

  std::string extension_;
  bool is_final_;
  std::uint64_t frames_ = 0;
  CsvColumns columns_;
};

}  // namespace

std::unique_ptr<Output> make_trajectory(const Output::Context& context) {
  return extension_of(context.path) == ".pvd" ? make_pvd(context) : std::make_unique<BodiesOutput>(context, false);
}

std::unique_ptr<Output> make_final(const Output::Context& context) {
  return extension_of(context.path) == ".toml" ? make_final_scene(context)
                                               : std::make_unique<BodiesOutput>(context, true);
}

}  // namespace carom
