#pragma once

#include <algorithm>
#include <vector>

inline constexpr int kRounds = 7;

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}
