#include "io/output/file_names.hpp"
#include "io/output/formats/formats.hpp"

namespace carom {
namespace {

/// A file of frames, one after another. `--final` is such a file, with a single frame.
class BodiesOutput : public Output {
 public:
  BodiesOutput(const Context& context, bool is_final)
      : Output(context), extension_(extension_of(context.path)), is_final_(is_final) {}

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
      const ExtraColumn extra = is_final_ ? ExtraColumn::none : ExtraColumn::time;
      if (frames_ == 0) write_csv_heading(simulation().scene().dimensions, extra, file());
      write_csv_rows(simulation(), extra, file());
    }
    ++frames_;
  }

  void finish() override {
    if (is_final_) sample();
  }

  void transfer(Archive& archive) override { archive(frames_); }

 private:
  std::string extension_;
  bool is_final_;
  std::uint64_t frames_ = 0;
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
