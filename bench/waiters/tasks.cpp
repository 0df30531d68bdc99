#include <optional>
#include <thread>
#include <vector>

#include "measure.hpp"
#include "support/task.hpp"

namespace vt::bench {
namespace {

using test::Loop;
using test::Task;

[[gnu::noinline]] Task plain(woven::Site& /*site*/) {
  co_return 1;
}

[[gnu::noinline]] Task woven_call(woven::Site& vt_site) {
  ::vt::woven::CoroutineGuard vt_guard(vt_site, ::vt::woven::OnRejection::kReport);
  if (vt_guard.pending()) {
    co_await ::vt::woven::TaskWait(vt_guard);
    vt_guard.finish();
  }
  if (vt_guard.rejected()) {
    co_return 0;
  }
  co_return 1;
}

Task repeat(Task (*call)(woven::Site&), woven::Site& site, int calls) {
  int admitted = 0;
  for (int index = 0; index < calls; ++index) {
    admitted += co_await call(site);
  }
  co_return admitted;
}

double uncontended(Task (*call)(woven::Site&)) {
  Limited limited(1, kPatient);
  return nanoseconds_each(kUncontendedCalls, [&] {
    require(repeat(call, limited.site(), kUncontendedCalls).start().result() == kUncontendedCalls);
  });
}

template <class Make>
std::vector<Task> start_all(int count, Make make) {
  std::vector<Task> tasks;
  tasks.reserve(count);
  for (int index = 0; index < count; ++index) {
    tasks.push_back(make().start());
  }
  return tasks;
}

double contended(int waiters, bool own_loop) {
  std::optional<Loop> loop;
  if (own_loop) {
    loop.emplace();
  }
  Limited limited(1, kPatient);
  Permit start = limited.resource().acquire();
  const auto tasks = start_all(
      waiters, [&] { return repeat(woven_call, limited.site(), kContendedCalls / waiters); });
  return nanoseconds_each(kContendedCalls, [&] {
    start.release();
    if (loop) {
      loop->drain();
    }
    while (!tasks.back().done()) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
}

double time_out_together(int waiters) {
  Loop loop;
  Limited limited(1, woven::timeout(1));
  const Permit held = limited.resource().acquire();
  return nanoseconds_each(waiters, [&] {
    const auto tasks = start_all(waiters, [&] { return woven_call(limited.site()); });
    loop.run_until([&] { return tasks.back().done(); });
  });
}

double bytes_each(int waiters) {
  Loop loop;
  Limited limited(1, kPatient);
  const Permit held = limited.resource().acquire();
  const double before = heap_bytes();
  const auto tasks = start_all(waiters, [&] { return woven_call(limited.site()); });
  return (heap_bytes() - before) / waiters;
}

}  // namespace

void measure_tasks() {
  report("task: with no limit", "ns", [] { return uncontended(plain); });
  report("task: uncontended", "ns", [] { return uncontended(woven_call); });
  for (const int waiters : {10'000, 100'000}) {
    report(with("task: contended, on its own loop", waiters), "ns",
           [waiters] { return contended(waiters, true); });
    report(with("task: contended, on the runtime's thread", waiters), "ns",
           [waiters] { return contended(waiters, false); });
    report(with("task: start, wait and time out", waiters), "ns",
           [waiters] { return time_out_together(waiters); });
    report(with("task: waiting, frame included", waiters), "bytes",
           [waiters] { return bytes_each(waiters); });
  }
}

}  // namespace vt::bench
