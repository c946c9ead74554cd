#pragma once

#include <vector>

#include "io/fit/cholesky.hpp"

namespace carom {

/// A value for each unknown of a fit, as a share of its interval.
using Shares = std::vector<double>;

/// e^x, with the same bits on every machine.
double portable_exp(double x);

/// What some runs say of one result at all settings: a Gaussian process with a linear trend, a Matérn 5/2 kernel and
/// noise (Rasmussen and Williams 2006, chapters 2, 4 and 5). How smooth and how noisy it is follows from the runs.
class Surrogate {
 public:
  Surrogate(std::vector<Shares> points, const std::vector<double>& values);

  /// Of many runs at that point.
  [[nodiscard]] double mean(const Shares& point) const;
  [[nodiscard]] double standard_error(const Shares& point) const;
  /// The standard deviation of one run.
  [[nodiscard]] double scatter() const;

  /// Lowers the standard errors as a run at that point will, whatever it gives.
  void count_on(const Shares& point);

 private:
  /// All but the lengths are relative to the variance of the Matérn part.
  struct Kernel {
    std::vector<double> lengths;
    double trend = 1;
    double noise = 0;

    /// From the logarithms of those, in that order.
    static Kernel of(const std::vector<double>& logarithms);
    [[nodiscard]] double between(const Shares& a, const Shares& b) const;
  };

  [[nodiscard]] std::vector<double> covariances(const Shares& point, std::size_t count) const;
  void factorise(std::size_t index);
  /// Takes that kernel, and returns -2 ln of its posterior probability, less a constant.
  double adopt(const std::vector<double>& logarithms);
  double refine(std::vector<double>& logarithms);

  std::vector<Shares> points_;
  std::vector<double> scores_;  ///< the values, less `centre_` and over `unit_`
  double centre_ = 0;
  double unit_ = 0;
  Kernel kernel_;
  Cholesky factor_;
  std::vector<double> weights_;
  double variance_ = 0;
};

}  // namespace carom
