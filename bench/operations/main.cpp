// What metrics and an observer add to a call.
#include <prometheus/text_serializer.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>
#include <vt/prometheus.hpp>
#include <vt/vt.hpp>

#include "timing.hpp"

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using vt::bench::median;

constexpr int kRounds = 7;

[[gnu::noinline, vt::semaphore_limit(20, "bench")]] void limited_call() {
  asm volatile("");
}

double nanoseconds_per_call() {
  constexpr int kBatch = 100'000;
  const Clock::time_point start = Clock::now();
  double calls = 0;
  while (Clock::now() - start < 400ms) {
    for (int call = 0; call < kBatch; ++call) {
      limited_call();
    }
    calls += kBatch;
  }
  return static_cast<double>((Clock::now() - start) / 1ns) / calls;
}

std::string scrape(const prometheus::Collectable& collectable) {
  const prometheus::TextSerializer serializer;
  return static_cast<const prometheus::Serializer&>(serializer).Serialize(collectable.Collect());
}

double nanoseconds_per_call_with_metrics() {
  const auto collectable = vt::metrics_collectable();
  const std::jthread scraper([&collectable](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      scrape(*collectable);
      std::this_thread::sleep_for(100ms);
    }
  });
  return nanoseconds_per_call();
}

}  // namespace

// The cases take turns, so that a drift of the machine's speed touches them alike.
int main() {
  std::vector<double> plain;
  std::vector<double> metrics;
  std::vector<double> observed;
  for (int round = 0; round < kRounds; ++round) {
    plain.push_back(nanoseconds_per_call());
    metrics.push_back(nanoseconds_per_call_with_metrics());
    vt::set_observer(std::make_shared<vt::Observer>());
    observed.push_back(nanoseconds_per_call());
    vt::set_observer(nullptr);
  }
  std::printf("uncontended call: %.2f ns plain, %.2f ns with metrics (%.3fx), %.1f ns observed\n",
              median(plain), median(metrics), median(metrics) / median(plain), median(observed));
}
