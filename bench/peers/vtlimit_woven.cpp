// vtlimit, through annotated functions: the workloads of README.md that have such a form.
#include <coroutine>
#include <vt/fiber.hpp>

#include "workloads.hpp"

namespace {

using bench::check;
using bench::Result;

[[vt::semaphore_limit(bench::kLimit, "call", 3000)]] void count(int& calls) {
  ++calls;
}

[[maybe_unused]] void count_fallback(int& fallbacks) {
  ++fallbacks;
}

[[vt::semaphore_limit(bench::kLimit, "full", vt::no_wait), vt::fallback(count_fallback)]]
void never_admitted(int& /*fallbacks*/) {
  check(false, "limit exceeded");
}

// A coroutine that starts at once and frees itself.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { check(false, "exception"); }
  };
};

[[vt::semaphore_limit(bench::kLimit, "full")]] Detached count_later(std::atomic<int>& calls) {
  ++calls;
  co_return;
}

std::vector<vt::Permit> exhaust() {
  std::vector<vt::Permit> permits(bench::kLimit);
  for (vt::Permit& permit : permits) {
    permit = vt::define_resource("full", bench::kLimit).acquire();
  }
  return permits;
}

Result call(int n, int tasks) {
  std::atomic<int> ready{0};
  std::atomic<int> calls{0};
  std::int64_t start = 0;
  std::int64_t cpu_start = 0;
  vt::TaskGroup group(tasks);
  for (int task = 0; task < tasks; ++task) {
    group.spawn([&] {
      if (++ready == tasks) {
        cpu_start = bench::cpu_now();
        start = bench::now();
      }
      while (ready < tasks) {
      }
      int mine = 0;
      for (int left = n / tasks; left > 0; --left) {
        count(mine);
      }
      calls += mine;
    });
  }
  group.join();
  const auto elapsed = static_cast<double>(bench::now() - start);
  const auto cpu = static_cast<double>(bench::cpu_now() - cpu_start);
  check(calls == n && vt::find_resource("call")->stats().in_use == 0, "call count");
  return {elapsed / n, bench::field("cores", cpu / elapsed)};
}

Result reject(int n) {
  const auto held = exhaust();
  int fallbacks = 0;
  const std::int64_t start = bench::now();
  for (int left = n; left > 0; --left) {
    never_admitted(fallbacks);
  }
  const auto elapsed = static_cast<double>(bench::now() - start);
  check(fallbacks == n, "call count");
  return {elapsed / n};
}

Result parked(int n) {
  auto held = exhaust();
  std::atomic<int> calls{0};
  const double before = bench::resident_bytes();
  for (int left = n; left > 0; --left) {
    count_later(calls);
  }
  const double after = bench::resident_bytes();
  check(calls == 0, "limit exceeded");
  held.clear();
  while (calls < n) {
    vt::sleep_for(std::chrono::milliseconds(1));
  }
  return {(after - before) / n};
}

void measure(const char* workload, const char* unit, int n, int warm_up_n, Result (*pass)(int)) {
  const Result result = vt::Scheduler({.carriers = 2}).run([&] {
    for (int warm_up = 0; warm_up < 3; ++warm_up) {
      pass(warm_up_n);
    }
    return pass(n);
  });
  std::printf(R"({"peer":"vtlimit-woven","workload":"%s","unit":"%s","fifo":true%s,"n":%d%s})"
              "\n",
              workload, unit, bench::field("value", result.value).c_str(), n, result.extra.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view workload = argc == 2 ? argv[1] : "";
  if (workload == "call") {
    measure("call", "ns/call", 5'000'000, 500'000, [](int n) { return call(n, 1); });
  } else if (workload == "call2") {
    measure("call2", "ns/call", 5'000'000, 500'000, [](int n) { return call(n, 2); });
  } else if (workload == "reject") {
    measure("reject", "ns/call", 5'000'000, 500'000, reject);
  } else if (workload == "parked") {
    measure("parked", "bytes/task", 600'000, 1'000, parked);
  } else {
    std::fprintf(stderr, "usage: %s call|call2|reject|parked\n", argv[0]);
    return 2;
  }
}
