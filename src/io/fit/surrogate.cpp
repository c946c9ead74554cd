#include "io/fit/surrogate.hpp"

#include <array>
#include <utility>

#include "math/constants.hpp"

namespace carom {
namespace {

/// The bounds on the logarithm of one of the kernel's numbers, and its normal prior.
struct Hyperprior {
  double low;
  double high;
  double mean;
  double deviation;
};

Hyperprior hyperprior_of(std::size_t index, std::size_t unknowns) {
  if (index < unknowns) return {-4, 4, 0, 1};
  return index == unknowns ? Hyperprior{-2, 8, 1, 2} : Hyperprior{-30, 6, -5, 10};
}

}  // namespace

double portable_exp(double x) {
  constexpr double ln2 = 0.6931471805599453;
  const double halvings = std::rint(std::clamp(x, -800.0, 800.0) / ln2);
  double sum = 1;
  for (int order = 13; order > 0; --order) sum = 1 + sum * std::clamp(x - halvings * ln2, -1.0, 1.0) / order;
  return std::ldexp(sum, static_cast<int>(halvings));
}

Surrogate::Kernel Surrogate::Kernel::of(const std::vector<double>& logarithms) {
  Kernel kernel;
  for (std::size_t i = 0; i + 2 < logarithms.size(); ++i) kernel.lengths.push_back(portable_exp(logarithms[i]));
  kernel.trend = portable_exp(logarithms[logarithms.size() - 2]);
  kernel.noise = portable_exp(logarithms.back()) + 1e-13 * kernel.trend;  // which keeps the matrix definite
  return kernel;
}

double Surrogate::Kernel::between(const Shares& a, const Shares& b) const {
  double squares = 0;
  double linear = 1;
  for (std::size_t i = 0; i < a.size(); ++i) {
    squares += squared((a[i] - b[i]) / lengths[i]);
    linear += (2 * a[i] - 1) * (2 * b[i] - 1);
  }
  const double r = std::sqrt(5 * squares);
  return trend * linear + (1 + r + r * r / 3) * portable_exp(-r);
}

Surrogate::Surrogate(std::vector<Shares> points, const std::vector<double>& values) : points_(std::move(points)) {
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  centre_ = *low / 2 + *high / 2;
  unit_ = *high / 2 - *low / 2;
  for (const double value : values) scores_.push_back(unit_ > 0 ? (value - centre_) / unit_ : 0);

  // The same runs may pass for a smooth curve with noise, or for a wavy one without, so both are tried.
  std::vector<double> best;
  double least = infinity;
  for (const double noise : {-2.0, -20.0}) {
    std::vector<double> logarithms(points_.front().size() + 2);
    logarithms.back() = noise;
    if (const double badness = refine(logarithms); badness < least || best.empty()) {
      least = badness;
      best = std::move(logarithms);
    }
  }
  adopt(best);
}

/// A pattern search, one number at a time.
double Surrogate::refine(std::vector<double>& logarithms) {
  double least = adopt(logarithms);
  const auto improves = [&](std::size_t index, double step) {
    const Hyperprior prior = hyperprior_of(index, logarithms.size() - 2);
    std::vector<double> trial = logarithms;
    trial[index] = std::clamp(trial[index] + step * std::min(prior.deviation, 3.0), prior.low, prior.high);
    const double badness = adopt(trial);
    if (!(badness < least - 0.01)) return false;
    least = badness;
    logarithms = std::move(trial);
    return true;
  };
  for (const double step : {1.0, 1.0, 0.5, 0.25, 0.1}) {
    for (std::size_t index = logarithms.size(); index-- > 0;) {
      const double way = improves(index, step) ? step : -step;
      while (improves(index, way)) {
      }
    }
  }
  return least;
}

double Surrogate::adopt(const std::vector<double>& logarithms) {
  kernel_ = Kernel::of(logarithms);
  factor_ = {};
  for (std::size_t index = 0; index < points_.size(); ++index) factorise(index);
  weights_ = factor_.solved(scores_);
  const std::vector<double> whitened = factor_.lower_solved(scores_);
  const auto count = static_cast<double>(points_.size());
  variance_ = std::inner_product(whitened.begin(), whitened.end(), whitened.begin(), 1e-30) / count;
  if (!(variance_ < infinity)) return infinity;

  double badness = count * logarithm(variance_) + factor_.log_determinant();
  for (std::size_t index = 0; index < logarithms.size(); ++index) {
    const Hyperprior prior = hyperprior_of(index, logarithms.size() - 2);
    badness += squared((logarithms[index] - prior.mean) / prior.deviation);
  }
  return badness;
}

void Surrogate::factorise(std::size_t index) {
  const Shares& point = points_[index];
  factor_.add(covariances(point, index), kernel_.between(point, point) + kernel_.noise, kernel_.noise);
}

std::vector<double> Surrogate::covariances(const Shares& point, std::size_t count) const {
  std::vector<double> row(count);
  for (std::size_t index = 0; index < count; ++index) row[index] = kernel_.between(point, points_[index]);
  return row;
}

double Surrogate::mean(const Shares& point) const {
  const std::vector<double> row = covariances(point, weights_.size());
  return centre_ + unit_ * std::inner_product(row.begin(), row.end(), weights_.begin(), 0.0);
}

double Surrogate::standard_error(const Shares& point) const {
  const std::vector<double> row = factor_.lower_solved(covariances(point, points_.size()));
  const double explained = std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
  // The kernel was fitted to the same runs, which leaves fewer degrees of freedom.
  const auto runs = static_cast<double>(weights_.size());
  const double variance = variance_ * runs / std::max(runs - static_cast<double>(point.size() + 3), 1.0);
  return unit_ * std::sqrt(variance * std::max(kernel_.between(point, point) - explained, 0.0));
}

double Surrogate::scatter() const { return unit_ * std::sqrt(variance_ * kernel_.noise); }

void Surrogate::count_on(const Shares& point) {
  points_.push_back(point);
  factorise(points_.size() - 1);
}

}  // namespace carom
