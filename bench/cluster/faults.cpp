// Four processes share 30 permits, with the default lease. For each kind of demand and each fault:
// the peak that the downstream counted, the time to recover, and the use after that.
#include <csignal>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <thread>

#include "redis/fleet.hpp"
#include "redis/proxy.hpp"
#include "support/eventually.hpp"

namespace {

using namespace std::chrono_literals;
using namespace vt::test;

constexpr int kPermits = 30;
constexpr auto kLease = 3000ms;

class Run {
 public:
  explicit Run(const std::vector<int>& threads) {
    fleet.redis.skip_recovery("db");
    for (const int count : threads) {
      fleet.add(count, fleet.workers.empty() ? proxy.url() : "");
    }
    std::this_thread::sleep_for(500ms);
  }

  // Waits until every permit is in use again, with the first process in or out, and reports.
  void report(const char* name, bool first_is_in) {
    const double start = fleet.downstream.record().seconds;
    const bool recovered = eventually([&] {
      const Downstream::Record now = fleet.downstream.record();
      return first_is_in ? now.inside == kPermits && now.inside_of[0] >= 7
                         : now.inside - now.inside_of[0] == kPermits;
    });
    if (!recovered) {
      throw std::runtime_error(std::string(name) + ": no recovery");
    }
    const Downstream::Record fault = fleet.downstream.reset();
    std::this_thread::sleep_for(1500ms);
    const Downstream::Record after = fleet.downstream.reset();
    std::printf("%-22s peak %2d, full after %.2f s, then use %5.1f%%\n", name,
                std::max(fault.peak, after.peak), fault.seconds - start,
                100 * after.mean_inside / kPermits);
  }

  Fleet fleet{{.permits = kPermits, .outage_permits = 2, .lease_ms = kLease.count()}};
  Proxy proxy{fleet.redis.port()};
};

}  // namespace

int main() {
  Run({40, 4, 4, 4}).report("10:1 demand", true);

  Run run({16, 16, 16, 16});
  run.report("even demand", true);

  run.fleet.workers[0].signal(SIGSTOP);
  run.report("one paused", false);
  run.fleet.workers[0].signal(SIGCONT);
  run.report("resumed", true);

  run.proxy.set_cut(true);
  run.report("one cut off", false);
  run.proxy.set_cut(false);
  run.report("reconnected", true);

  run.fleet.redis.kill();
  run.fleet.redis.start();
  std::this_thread::sleep_for(kLease + 500ms);
  const Downstream::Record restart = run.fleet.downstream.reset();
  std::printf("%-22s peak %2d, use throughout %5.1f%%\n", "Redis restarted", restart.peak,
              100 * restart.mean_inside / kPermits);

  run.fleet.redis.kill();
  std::this_thread::sleep_for(kLease + 500ms);
  run.fleet.redis.start();
  run.report("Redis back after 3.5 s", true);

  run.fleet.workers[0].signal(SIGKILL);
  run.report("one killed", false);
}
