#include "io/files/csv.hpp"
#include "io/output/looks.hpp"
#include "io/output/output.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

class EventsOutput : public Output {
 public:
  explicit EventsOutput(const Context& context)
      : Output(context),
        has_shapes_(!simulation().scene().shapes.empty()),
        has_bonds_(!simulation().scene().bonds.empty()) {}

  void begin() override {
    for (const char* heading : {"time", "a", "b", "impulse", "duration", "overlap"}) csv_.text(heading);
    write_last_cells([&](int axis) { csv_.text(axis_letters.substr(axis, 1)); },
                     [&] {
                       for (const char* heading : {"broke", "released"}) csv_.text(heading);
                     });
  }
  void follow() override { write(simulation().take_events()); }
  void close() override { write(simulation().open_events()); }

  /// A file that an older release began has a point only if the scene has shapes.
  void transfer(Archive& archive) override {
    if (archive.is_spent()) {
      has_points_ = has_shapes_;
    } else {
      archive(has_points_);
    }
  }

 private:
  /// With shapes, the point comes before the bonds' columns, and else after them.
  template <class WriteAxis, class WriteBreakage>
  void write_last_cells(const WriteAxis& write_axis, const WriteBreakage& write_breakage) {
    if (has_bonds_ && !has_shapes_) write_breakage();
    for (int axis = 0; has_points_ && axis < simulation().scene().dimensions; ++axis) write_axis(axis);
    if (has_bonds_ && has_shapes_) write_breakage();
    csv_.end_row();
  }

  void write(const std::vector<Event>& events) {
    for (const Event& event : events) {
      csv_.number(event.time);
      csv_.text(simulation().body_name(event.a));
      csv_.text(event.with_wall ? simulation().wall_name(event.b) : simulation().body_name(event.b));
      csv_.number(event.impulse);
      csv_.number(event.duration);
      csv_.number(event.overlap);
      write_last_cells([&](int axis) { csv_.value(std::isnan(event.point.x) ? Value() : Value(event.point[axis])); },
                       [&] {
                         csv_.text(word_for(event.breakage));
                         csv_.value(event.breakage == Breakage::unbroken ? Value() : Value(event.loss));
                       });
    }
  }

  bool has_shapes_;
  bool has_bonds_;
  bool has_points_ = true;
  CsvWriter csv_{file()};
};

}  // namespace

std::unique_ptr<Output> make_events(const Output::Context& context) { return std::make_unique<EventsOutput>(context); }

}  // namespace carom
