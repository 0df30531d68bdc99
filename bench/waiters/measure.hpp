#pragma once

#include <malloc.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vt/log.hpp>

#include "support/limited.hpp"
#include "timing.hpp"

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
  std::printf("%-58s %9.1f %s\n", what.c_str(), median_of(5, measure), unit);
  std::fflush(stdout);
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
