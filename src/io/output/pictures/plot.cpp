#include "carom/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "carom/lesson.hpp"
#include "io/output/output.hpp"
#include "io/output/watched.hpp"

namespace carom {
namespace {

/// Samples that follow one another, kept as the two extremes of each line in the order that they came.
struct Stretch {
  std::array<double, 2> times{};  ///< or the values that stand in for them along x
  std::vector<std::array<double, 2>> extremes;

  void extend(const Stretch& later) {
    times[1] = later.times[1];
    for (std::size_t line = 0; line < extremes.size(); ++line) {
      std::array all{extremes[line][0], extremes[line][1], later.extremes[line][0], later.extremes[line][1]};
      auto* const end = std::remove_if(all.begin(), all.end(), [](double value) { return std::isnan(value); });
      if (end == all.begin()) continue;
      const auto [low, high] = std::minmax_element(all.begin(), end);
      extremes[line] = {*std::min(low, high), *std::max(low, high)};
    }
  }

  /// Keeps the first and the last sample instead. Where x may jump about, a y must stay with its own.
  void extend_by_ends(const Stretch& later) {
    times[1] = later.times[1];
    for (std::size_t line = 0; line < extremes.size(); ++line) extremes[line][1] = later.extremes[line][1];
  }
};

std::vector<std::string> paths_to_plot(const Output::Context& context) {
  const std::vector<std::string>& watch = context.outputs.watch;
  if (watch.empty()) {
    return {"energy.kinetic", "energy.potential", "energy.total", "energy.contact", "energy.dissipated", "energy.work"};
  }
  Watched watched(context.simulation, watch);
  const std::vector<std::string> names = watched.names();
  const std::vector<Value> values = watched.measure(context.simulation);
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (values[i].number() != nullptr || values[i].empty()) paths.push_back(names[i]);
  }
  if (!paths.empty()) return paths;
  throw InputError(fmt::format("--plot draws numbers, and {} is not one. Watch another path.", excerpt(watch[0])));
}

/// The path of `--against`, without its minus.
std::string abscissa_of(const Outputs& outputs) {
  return outputs.against.substr(outputs.against.starts_with('-') ? 1 : 0);
}

std::optional<Watched> watch_abscissa(const Output::Context& context) {
  if (context.outputs.against.empty()) return std::nullopt;
  const std::string option = "--against";
  Watched watched(context.simulation, {abscissa_of(context.outputs)}, option);
  const std::vector<Value> values = Watched(watched).measure(context.simulation);
  if (values.size() == 1 && (values[0].number() != nullptr || values[0].empty())) return watched;
  refuse({option + ' ' + excerpt(context.outputs.against)},
         values.size() > 1 ? "this is a vector. Choose a component, such as .x." : "this is not a number.");
}

double number_or_gap(const Value& value) { return value.number() != nullptr ? *value.number() : std::nan(""); }

/// Leaves out the energies that are 0 throughout, and a total that would only hide the kinetic energy.
void drop_idle_energies(std::vector<Plot::Column>& columns) {
  const Plot::Column kinetic = columns[0];
  std::erase_if(columns, [&](const Plot::Column& column) {
    const bool is_zero = std::all_of(column.y.begin(), column.y.end(), [](double value) { return value == 0; });
    return column.name != kinetic.name && (is_zero || column.y == kinetic.y);
  });
}

/// The watched values, or else the energies, against time or another value. However long the run, it holds a few
/// points to a pixel.
class PlotOutput : public Output {
 public:
  explicit PlotOutput(const Context& context)
      : Output(context),
        watched_(context.simulation, paths_to_plot(context)),
        abscissa_(watch_abscissa(context)),
        against_(context.outputs.against),
        of_energies_(context.outputs.watch.empty()) {}

  void sample() override {
    const double x = measure_x();
    Stretch now{{x, x}};
    for (const Value& value : watched_.measure(simulation())) {
      const double number = number_or_gap(value);
      now.extremes.push_back({number, number});
    }
    if (samples_ == stride_ * most_stretches) coarsen();
    if (samples_++ % stride_ == 0) {
      stretches_.push_back(std::move(now));
    } else {
      join(stretches_.back(), now);
    }
  }

  void finish() override {
    const Scene& scene = simulation().scene();
    Plot plot{.title = scene.title, .x_label = with_unit(scene, abscissa_ ? abscissa_->names()[0] : "time")};
    if (against_.starts_with('-')) plot.x_label.insert(0, "−");
    for (const std::string& name : watched_.names())
      plot.columns.push_back({of_energies_ ? name : with_unit(scene, name)});
    for (const Stretch& stretch : stretches_) {
      const bool is_one_point = stretch.times[0] == stretch.times[1] && (!abscissa_ || stride_ == 1);
      for (int end = 0; end < (is_one_point ? 1 : 2); ++end) {
        plot.x.push_back(stretch.times[end]);
        for (std::size_t line = 0; line < plot.columns.size(); ++line) {
          plot.columns[line].y.push_back(stretch.extremes[line][end]);
        }
      }
    }
    if (of_energies_) drop_idle_energies(plot.columns);
    const std::string unit = unit_of(scene, "energy.total");
    const std::string energy = unit.empty() ? "energy" : "energy (" + unit + ')';
    plot.y_label = of_energies_ ? energy : (plot.columns.size() == 1 ? plot.columns[0].name : "");
    file().write(to_svg(plot));
  }

  void transfer(Archive& archive) override {
    watched_.transfer(archive, file().path());
    if (abscissa_) abscissa_->transfer(archive, file().path());
    archive(samples_, stride_);
    archive.list(stretches_, 16 * (1 + watched_.names().size()), [&](Stretch& stretch) {
      archive(stretch.times[0], stretch.times[1]);
      stretch.extremes.resize(watched_.names().size());
      for (auto& [first, second] : stretch.extremes) archive(first, second);
    });
    archive.require(stride_ > 0 && samples_ > 0 && stretches_.size() <= most_stretches &&
                    stretches_.size() == (samples_ - 1) / stride_ + 1);
  }

 private:
  static constexpr std::size_t most_stretches = 2048;

  double measure_x() {
    if (!abscissa_) return simulation().time();
    return (against_.starts_with('-') ? -1 : 1) * number_or_gap(abscissa_->measure(simulation())[0]);
  }

  void join(Stretch& stretch, const Stretch& later) const {
    abscissa_ ? stretch.extend_by_ends(later) : stretch.extend(later);
  }

  void coarsen() {
    for (std::size_t i = 0; i < most_stretches; i += 2) {
      join(stretches_[i], stretches_[i + 1]);
      std::swap(stretches_[i / 2], stretches_[i]);
    }
    stretches_.resize(most_stretches / 2);
    stride_ *= 2;
  }

  Watched watched_;
  std::optional<Watched> abscissa_;
  std::string against_;
  bool of_energies_;
  std::uint64_t samples_ = 0;
  std::uint64_t stride_ = 1;  ///< samples in a stretch
  std::vector<Stretch> stretches_;
};

}  // namespace

std::unique_ptr<Output> make_plot(const Output::Context& context) { return std::make_unique<PlotOutput>(context); }

}  // namespace carom
