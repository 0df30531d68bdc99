#include <thread>

#include "stackful.hpp"

void vt::bench::measure_threads() {
  report("thread: uncontended", "ns", uncontended_call);
  for (const int waiters : {10, 100}) {
    report(with("thread: contended", waiters), "ns", [waiters] {
      return contended_call<std::thread>(waiters, 20'000, std::this_thread::yield);
    });
  }
}
