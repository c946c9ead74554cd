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
        point_axes_(simulation().scene().shapes.empty() ? 0 : simulation().scene().dimensions),
        has_bonds_(!simulation().scene().bonds.empty()) {}

  void begin() override {
    for (const char* heading : {"time", "a", "b", "impulse", "duration", "overlap"}) csv_.text(heading);
    for (int axis = 0; axis < point_axes_; ++axis) csv_.text(axis_letters.substr(axis, 1));
    if (has_bonds_) {
      for (const char* heading : {"broke", "released"}) csv_.text(heading);
    }
    csv_.end_row();
  }
  void follow() override { write(simulation().take_events()); }
  void close() override { write(simulation().open_events()); }

 private:
  void write(const std::vector<Event>& events) {
    for (const Event& event : events) {
      csv_.number(event.time);
      csv_.text(simulation().body_name(event.a));
      csv_.text(event.with_wall ? simulation().wall_name(event.b) : simulation().body_name(event.b));
      csv_.number(event.impulse);
      csv_.number(event.duration);
      csv_.number(event.overlap);
      for (int axis = 0; axis < point_axes_; ++axis) csv_.value(has_point(event) ? Value(event.point[axis]) : Value());
      if (has_bonds_) {
        csv_.text(word_for(event.breakage));
        csv_.value(event.breakage == Breakage::unbroken ? Value() : Value(event.loss));
      }
      csv_.end_row();
    }
  }

  int point_axes_;
  bool has_bonds_;
  CsvWriter csv_{file()};
};

}  // namespace

std::unique_ptr<Output> make_events(const Output::Context& context) { return std::make_unique<EventsOutput>(context); }

}  // namespace carom
