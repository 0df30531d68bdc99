// The workloads of a waiter with a stack.
#pragma once

#include <vector>

#include "measure.hpp"

namespace vt::bench {

inline double uncontended_call() {
  Limited limited(1, kPatient);
  return nanoseconds_each(kUncontendedCalls, [&] {
    for (int call = 0; call < kUncontendedCalls; ++call) {
      limited([] {});
    }
  });
}

// `Runner` is a thread or a fiber, and `yield` lets others of its kind run.
template <class Runner>
double contended_call(int waiters, int calls, void (*yield)()) {
  Limited limited(1, kPatient);
  Permit start = limited.resource().acquire();
  std::vector<Runner> runners;
  runners.reserve(waiters);
  for (int index = 0; index < waiters; ++index) {
    runners.emplace_back([&] {
      for (int call = 0; call < calls / waiters; ++call) {
        limited([] {});
      }
    });
  }
  while (limited.stats().waiting < waiters) {
    yield();
  }
  return nanoseconds_each(calls, [&] {
    start.release();
    for (Runner& runner : runners) {
      runner.join();
    }
  });
}

}  // namespace vt::bench
