#pragma once

#include <malloc.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vt/log.hpp>

#include "../../tests/support/limited.hpp"

namespace vt::bench {

using test::Limited;
using Clock = std::chrono::steady_clock;

// A timeout that is armed on every wait, and never reached.
inline constexpr long long kPatient = woven::timeout(std::chrono::hours(1));

inline constexpr int kUncontendedCalls = 2'000'000;
inline constexpr int kContendedCalls = 500'000;

// Prints the median of five results of `measure`.
template <class Measure>
void report(const std::string& what, const char* unit, Measure measure) {
  set_log_sink([](LogLevel, std::string_view) {});
  std::array<double, 5> results{};
  std::ranges::generate(results, measure);
  std::ranges::sort(results);
  std::printf("%-58s %9.1f %s\n", what.c_str(), results[results.size() / 2], unit);
  std::fflush(stdout);
}

template <class Work>
double nanoseconds_each(int count, Work work) {
  const auto start = Clock::now();
  work();
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count() / count;
}

inline double heap_bytes() {
  return static_cast<double>(mallinfo2().uordblks);
}

inline void require(bool holds) {
  if (!holds) {
    std::fputs("the workload did not do what it is meant to\n", stderr);
    std::abort();
  }
}

inline std::string with(const char* what, int waiters) {
  return std::string(what) + ", " + std::to_string(waiters) + " waiters";
}

void measure_threads();
void measure_tasks();
void measure_asio();

}  // namespace vt::bench
