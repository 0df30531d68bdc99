// How the benchmarks time their work.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace vt::bench {

// Runs `work` once, which does something `count` times.
template <class Work>
double nanoseconds_each(int count, Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  return time.count() / count;
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

template <class Measure>
double median_of(int rounds, Measure measure) {
  std::vector<double> values(rounds);
  std::ranges::generate(values, measure);
  return median(values);
}

}  // namespace vt::bench
