#include "io/files/csv.hpp"
#include "io/output/looks.hpp"
#include "io/output/output.hpp"

namespace carom {
namespace {

class EventsOutput : public Output {
 public:
  explicit EventsOutput(const Context& context) : Output(context), has_points_(!simulation().scene().shapes.empty()) {}

  void begin() override {
    for (const char* heading : {"time", "a", "b", "impulse", "duration", "overlap"}) csv_.text(heading);
    if (has_points_) {
      for (const char* heading : {"x", "y"}) csv_.text(heading);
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
      if (has_points_) {
        for (const double along : {event.point.x, event.point.y}) csv_.value(has_point(event) ? Value(along) : Value());
      }
      csv_.end_row();
    }
  }

  bool has_points_;
  CsvWriter csv_{file()};
};

}  // namespace

std::unique_ptr<Output> make_events(const Output::Context& context) { return std::make_unique<EventsOutput>(context); }

}  // namespace carom
