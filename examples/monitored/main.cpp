// A service with metrics and live settings. It sends itself 400 requests a second, and its order
// database is five times slower for 10 seconds in every 30.
//
//   monitored examples/monitored/limits.toml [127.0.0.1:9464]
//
// Edit the settings while it runs, and end it with Ctrl-C.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <exception>
#include <mutex>
#include <random>
#include <utility>
#include <vector>
#include <vt/config.hpp>
#include <vt/fiber.hpp>
#include <vt/prometheus.hpp>
#include <vt/vt.hpp>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double kRequestsPerSecond = 400;
constexpr auto kReportPeriod = 500ms;

const Clock::time_point started = Clock::now();
std::atomic<bool> stopping{false};

class Downstreams {
 public:
  [[vt::semaphore_limit(20, "user-rpc", 3000)]] void fetch_user() { vt::sleep_for(5ms); }

  [[vt::semaphore_limit(30, "order-db", 1s)]] void query_order() {
    const bool slow = (Clock::now() - started) / 10s % 3 == 1;
    vt::sleep_for(slow ? 100ms : 20ms);
  }
};

class Service {
 public:
  void handle_request() {
    const Clock::time_point arrived = Clock::now();
    try {
      downstreams_.fetch_user();
      downstreams_.query_order();
    } catch (const vt::Rejected&) {
      const std::lock_guard lock(mutex_);
      ++period_.rejected;
      return;
    }
    const std::lock_guard lock(mutex_);
    period_.latencies.emplace_back(Clock::now() - arrived);
  }

  // Prints one line about the requests that have ended since the last.
  void report() {
    Period period = take_period();
    std::ranges::sort(period.latencies);
    const std::size_t served = period.latencies.size();
    const Seconds median = served == 0 ? 0s : period.latencies[served / 2];
    const vt::Resource* database = vt::find_resource("order-db");
    const vt::Stats stats = database != nullptr ? database->stats() : vt::Stats();
    std::printf("%7.1f %6d %7d %6d %7zu %9d %10.0f\n", Seconds(Clock::now() - started).count(),
                stats.limit, stats.in_use, stats.waiting, served, period.rejected, median / 1ms);
    std::fflush(stdout);
  }

 private:
  struct Period {
    std::vector<Seconds> latencies;
    int rejected = 0;
  };

  Period take_period() {
    const std::lock_guard lock(mutex_);
    return std::exchange(period_, {});
  }

  Downstreams downstreams_;
  std::mutex mutex_;  // Guards period_.
  Period period_;
};

// Requests arrive at random, and do not slow down when the service does.
void send_requests(Service& service) {
  std::mt19937 random(std::random_device{}());
  std::exponential_distribution<double> gap(kRequestsPerSecond);
  for (Clock::time_point next = Clock::now(); !stopping;) {
    next += std::chrono::duration_cast<Clock::duration>(Seconds(gap(random)));
    vt::sleep_until(next);
    vt::spawn([&service] { service.handle_request(); });
  }
}

void print_reports(Service& service) {
  std::puts("seconds  limit  in_use  queue  served  rejected  median_ms");
  for (auto next = started + kReportPeriod; !stopping; next += kReportPeriod) {
    if (next > Clock::now()) {
      vt::sleep_until(next);
      service.report();
    }
  }
}

// A second signal ends the program at once, in case the settings keep its requests waiting.
void stop(int signal) {
  stopping = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2 || argc > 3) {
    std::fputs("usage: monitored SETTINGS_FILE [HOST:PORT]\n", stderr);
    return 2;
  }
  std::signal(SIGINT, stop);
  std::signal(SIGTERM, stop);
  try {
    const auto watch = vt::watch_config(argv[1]);
    const auto server = vt::serve_metrics(argc == 3 ? argv[2] : "127.0.0.1:9464");
    std::fprintf(stderr, "serving /metrics on port %d\n", server.port());

    Service service;
    vt::Scheduler scheduler({.carriers = 2});
    scheduler.run([&service] {
      vt::spawn([&service] { print_reports(service); });
      send_requests(service);
    });
  } catch (const std::exception& error) {
    std::fprintf(stderr, "monitored: %s\n", error.what());
    return 1;
  }
}
