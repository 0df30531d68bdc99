// What metrics, an observer and live settings cost.
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
#include <vt/config.hpp>
#include <vt/prometheus.hpp>
#include <vt/vt.hpp>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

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

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

template <class Job>
double median_milliseconds(Job job) {
  std::vector<double> times;
  for (int round = 0; round < kRounds; ++round) {
    const Clock::time_point start = Clock::now();
    job();
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  return median(times);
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

// The cases take turns, so that a drift of the machine's speed touches them alike.
void measure_calls() {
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

void measure_scrape_and_reload(int resources) {
  std::string settings;
  for (int index = 1; index < resources; ++index) {
    const std::string name = "resource-" + std::to_string(index);
    vt::define_resource(name, 10);
    settings += "[" + name + "]\npermits = 40\ntimeout_ms = 1500\nmax_waiting = 500\n";
  }
  const auto collectable = vt::metrics_collectable();
  const double scraping = median_milliseconds([&] { scrape(*collectable); });
  const double loading = median_milliseconds([&] {
    const auto watch =
        vt::watch_config(vt::CustomSource{.name = "bench", .read = [&] { return settings; }});
    if (watch.status().reloads != 1) {
      throw std::runtime_error(watch.status().error);
    }
  });
  std::printf("%5d resources: %.2f ms a scrape, %.2f ms to apply their settings\n", resources,
              scraping, loading);
}

}  // namespace

int main() {
  vt::set_log_sink([](vt::LogLevel, std::string_view) {});
  measure_calls();
  for (const int resources : {10, 100, 1000, 10'000}) {
    measure_scrape_and_reload(resources);
  }
}
