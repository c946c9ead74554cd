#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "carom/lesson.hpp"
#include "carom/plot.hpp"
#include "carom/sweep.hpp"
#include "io/files/output_file.hpp"
#include "io/output/file_names.hpp"

namespace carom {
namespace {

std::size_t variation_along_x(const std::vector<Variation>& variations) {
  const auto is_number = [](const Value& value) { return value.number() != nullptr && std::isfinite(*value.number()); };
  for (std::size_t i = 0; i < variations.size(); ++i) {
    if (std::all_of(variations[i].values.begin(), variations[i].values.end(), is_number)) return i;
  }
  throw InputError("--plot needs a --vary whose values are all numbers. For a vector, vary one part, such as PATH.x.");
}

std::vector<std::size_t> results_to_draw(const Sweep& sweep) {
  std::vector<std::size_t> drawn;
  for (std::size_t i = 0; i < sweep.specimen().size(); ++i) {
    if (sweep.specimen()[i].number() != nullptr || sweep.specimen()[i].empty()) drawn.push_back(i);
  }
  if (drawn.empty()) throw InputError("--plot draws numbers, and none is watched. Watch another path.");
  return drawn;
}

std::string legend_text(const Value& value) {
  if (value.number() != nullptr) return fmt::format("{:.6g}", *value.number());
  return value.text() != nullptr ? *value.text() : to_string(value);
}

}  // namespace

/// A family is the runs that differ only along x. It has a line for each result that is drawn.
struct SweepPlot::Drawing {
  const Sweep& sweep;
  std::size_t along_x;
  std::vector<std::size_t> drawn;
  std::unique_ptr<OutputFile> file;
  Plot plot;
  std::vector<std::size_t> place_of;  ///< each value along x, once they are sorted

  void lay_out_x() {
    const Variation& variation = sweep.variations()[along_x];
    const auto x = [&](std::size_t index) { return *variation.values[index].number(); };
    std::vector<std::size_t> order(variation.values.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return x(a) < x(b); });
    place_of.resize(order.size());
    for (const std::size_t index : order) {
      place_of[index] = plot.x.size();
      plot.x.push_back(x(index));
    }
    plot.x_label = with_unit(sweep.scene(), variation.path);
    plot.log_x = variation.is_logarithmic && plot.x.front() > 0;
    plot.style = plot.x.size() <= 100 ? Plot::Style::lines_and_markers : Plot::Style::lines;
  }

  [[nodiscard]] std::size_t family_of(const std::vector<std::size_t>& choices) const {
    std::size_t family = 0;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (i != along_x) family = (family * sweep.variations()[i].values.size()) + choices[i];
    }
    return family;
  }

  [[nodiscard]] std::string name_of_line(const std::vector<std::size_t>& choices, std::size_t result) const {
    std::vector<std::string> parts;
    if (drawn.size() > 1 || choices.size() == 1) parts.push_back(with_unit(sweep.scene(), sweep.watched()[result]));
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Variation& variation = sweep.variations()[i];
      if (i != along_x) parts.push_back(variation.path + " = " + legend_text(variation.values[choices[i]]));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  void lay_out_lines() {
    constexpr std::size_t most_lines = 24;
    const std::size_t lines = sweep.size() / sweep.repeats() / plot.x.size() * drawn.size();
    if (lines > most_lines) {
      throw InputError(fmt::format(
          "--plot would draw {} lines against {}, and {} is the most. Watch fewer paths, or vary the others less.",
          lines, plot.x_label, most_lines));
    }
    for (std::size_t number = 0; plot.columns.size() < lines; number += sweep.repeats()) {
      const std::vector<std::size_t> choices = sweep.choices(number);
      if (choices[along_x] != 0) continue;
      for (const std::size_t result : drawn) {
        plot.columns.push_back(
            {name_of_line(choices, result), std::vector(plot.x.size(), std::nan("")), std::vector(plot.x.size(), 0.0)});
      }
    }
    if (drawn.size() == 1) plot.y_label = with_unit(sweep.scene(), sweep.watched()[drawn[0]]);
  }
};

SweepPlot::SweepPlot(const Sweep& sweep, const std::string& path)
    : drawing_(
          std::make_unique<Drawing>(Drawing{sweep, variation_along_x(sweep.variations()), results_to_draw(sweep)})) {
  drawing_->plot.title = sweep.scene().title;
  drawing_->lay_out_x();
  drawing_->lay_out_lines();
  check_paths(sweep.scene(), {.plot = path});
  drawing_->file = std::make_unique<OutputFile>(path);
}

SweepPlot::~SweepPlot() = default;

void SweepPlot::add(std::size_t number, const SweepRow& row) {
  if (!row.error.empty()) return;
  Drawing& drawing = *drawing_;
  const std::vector<std::size_t> choices = drawing.sweep.choices(number);
  const std::size_t place = drawing.place_of[choices[drawing.along_x]];
  std::size_t line = drawing.family_of(choices) * drawing.drawn.size();
  for (const std::size_t result : drawing.drawn) {
    if (const double* y = row.results[result].number()) drawing.plot.columns[line].y[place] = *y;
    if (result < row.standard_errors.size() && row.standard_errors[result].number() != nullptr)
      drawing.plot.columns[line].error[place] = *row.standard_errors[result].number();
    ++line;
  }
}

void SweepPlot::finish() {
  drawing_->file->write(to_svg(drawing_->plot));
  drawing_->file->commit();
}

std::string SweepPlot::finish_without_replacing() {
  OutputFile& file = *drawing_->file;
  file.write(to_svg(drawing_->plot));
  if (!file.would_replace()) {
    file.commit();
    return {};
  }
  file.set_aside();
  return note_on_partial_files({file.path()});
}

}  // namespace carom
