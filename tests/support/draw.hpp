#pragma once

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

// Random values for property tests. They are drawn from their whole range from the first case on.

namespace carom::test {

inline int draw_whole(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }
inline double draw(double low, double high) { return low + (high - low) * draw_whole(0, 1 << 30) / (1 << 30); }
inline double draw_log(double low, double high) { return std::exp(draw(std::log(low), std::log(high))); }
inline bool one_in(int n) { return draw_whole(1, n) == 1; }

}  // namespace carom::test
