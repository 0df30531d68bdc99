// Capacity moves 50, 10, 80 for real: 200 threads call a TCP server on loopback, 20 ms a call.
#include <cstdio>
#include <thread>

#include "support/downstream.hpp"
#include "support/limited.hpp"

namespace {

using namespace std::chrono_literals;
using namespace vt::test;

constexpr auto kServiceTime = 20ms;
constexpr auto kSettling = 4s;
constexpr auto kSettled = 12s;

double unloaded_p99(Downstream& downstream) {
  const DownstreamClient client(downstream.port(), 0);
  for (int call = 0; call < 100; ++call) {
    client.call();
  }
  return quantile(downstream.reset().latencies, 0.99);
}

}  // namespace

int main() {
  Downstream downstream(kServiceTime, 50);
  const double unloaded = unloaded_p99(downstream);

  Limited limited(200);
  vt::set_adaptive(limited.name());
  std::vector<std::jthread> callers(200);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&](const std::stop_token& stop) {
      const DownstreamClient client(downstream.port(), 0);
      while (!stop.stop_requested()) {
        limited([&] { client.call(); });
      }
    });
  }

  std::printf("unloaded p99 %.1f ms\n", 1000 * unloaded);
  for (const int capacity : {50, 10, 80}) {
    downstream.set_capacity(capacity);
    std::this_thread::sleep_for(kSettling);
    const Downstream::Record settling = downstream.reset();
    std::this_thread::sleep_for(kSettled);
    const Downstream::Record settled = downstream.reset();

    const double best = capacity * ((settling.seconds + settled.seconds) * 1s / kServiceTime);
    std::printf("capacity %2d: goodput %5.1f%%; once settled, p99 %.2fx and %.1f in flight\n",
                capacity, 100 * (settling.served_of[0] + settled.served_of[0]) / best,
                quantile(settled.latencies, 0.99) / unloaded, settled.mean_inside);
  }
  for (std::jthread& caller : callers) {
    caller.request_stop();
  }
}
