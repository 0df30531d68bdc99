// standards: 20
// Routes that go around the limiters of other languages, and faults that they have shipped.
#include <atomic>
#include <thread>
#include <vector>

#include "probe.hpp"

struct Base {
  virtual ~Base() = default;
  virtual int query() = 0;
};

struct Service : Base {
  [[vt::semaphore_limit(1, "db", vt::no_wait)]] int query() override { return held("db"); }
  int self_call() { return query(); }
  [[vt::semaphore_limit(1, "db")]] int nested() { return query() + self_call(); }
  [[vt::semaphore_limit(1, "db")]] void throws() { throw 42; }

  [[vt::semaphore_limit(1, "db", vt::no_wait), vt::fallback(cached)]] int with_fallback() { return -1; }
  [[vt::semaphore_limit(1, "cache", vt::no_wait)]] int cached() { return held("cache"); }
};

std::atomic<int> inside;
std::atomic<int> peak;
std::atomic<bool> may_leave;

[[vt::semaphore_limit(4, "cold")]] void cold() {
  const int now = ++inside;
  for (int before = peak; before < now && !peak.compare_exchange_weak(before, now);) {
  }
  may_leave.wait(false);
  --inside;
}

void threads_meet_a_cold_resource() {
  std::vector<std::jthread> threads;
  for (int count = 0; count < 100; ++count) {
    threads.emplace_back(cold);
  }
  while (inside < 4 || vt::find_resource("cold")->stats().waiting + inside < 100) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  may_leave = true;
  may_leave.notify_all();
  threads.clear();
  EXPECT(peak == 4 && held("cold") == 0);
}

int main() {
  Service service;
  Base* base = &service;
  const auto member = &Service::query;
  EXPECT(service.self_call() == 1 && base->query() == 1 && (service.*member)() == 1);
  EXPECT(service.nested() == 2);

  int thrown = 0;
  try {
    service.throws();
  } catch (int value) {
    thrown = value;
  }
  EXPECT(thrown == 42 && held("db") == 0);

  threads_meet_a_cold_resource();

  const vt::Permit db = exhaust("db");
  EXPECT(is_rejected([&] { service.self_call(); }));
  EXPECT(is_rejected([&] { base->query(); }));
  EXPECT(is_rejected([&] { (service.*member)(); }));
  EXPECT(service.with_fallback() == 1);
  const vt::Permit cache = exhaust("cache");
  EXPECT(is_rejected([&] { service.with_fallback(); }));
}
