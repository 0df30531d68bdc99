// Floods two downstreams from 10,000 fibers and 8 threads, without and with the limits.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <latch>
#include <thread>
#include <vector>
#include <vt/fiber.hpp>

#include "remote_call_service.hpp"

namespace {

using namespace std::chrono_literals;

constexpr int kFibers = 10'000;
constexpr int kThreads = 8;

// The same service with no annotations.
class UnlimitedService {
 public:
  UnlimitedService(Downstream& users, Downstream& orders) : users_(users), orders_(orders) {}

  [[vt::allow_unlimited("shows the flood")]]
  std::string call_user_rpc(int id) {
    return fetch_user(users_, id);
  }

  [[vt::allow_unlimited("shows the flood")]]
  Order query_order(int id) {
    return select_order(orders_, id);
  }

 private:
  Downstream& users_;
  Downstream& orders_;
};

struct Tally {
  std::atomic<int> served{0};
  std::atomic<int> timed_out{0};
  std::atomic<int> fell_back{0};
};

// Even ids ask for a user, and odd ones for an order.
template <class Service>
void handle_request(Service& service, int id, Tally& users, Tally& orders) {
  if (id % 2 != 0) {
    const Order order = service.query_order(id);
    ++(order.from_cache ? orders.fell_back : orders.served);
    return;
  }
  try {
    service.call_user_rpc(id);
    ++users.served;
  } catch (const vt::Rejected&) {
    ++users.timed_out;
  }
}

void print_row(const char* scene, const char* resource, const Downstream& server,
               const Tally& tally) {
  std::printf("%-26s %-9s %5d %7d %10d %9d\n", scene, resource, server.peak(), tally.served.load(),
              tally.timed_out.load(), tally.fell_back.load());
  std::fflush(stdout);
}

template <class Service>
void flood(vt::Scheduler& scheduler, const char* scene, std::chrono::milliseconds latency) {
  Downstream user_server(latency);
  Downstream order_server(latency);
  Service service(user_server, order_server);
  Tally users;
  Tally orders;

  std::latch everyone_ready(kFibers + kThreads);
  const auto request = [&](int id) {
    everyone_ready.arrive_and_wait();
    handle_request(service, id, users, orders);
  };
  std::vector<std::jthread> threads;
  for (int id = kFibers; id < kFibers + kThreads; ++id) {
    threads.emplace_back(request, id);
  }
  scheduler.run([&] {
    for (int id = 0; id < kFibers; ++id) {
      vt::spawn([&request, id] { request(id); });
    }
  });
  threads.clear();

  print_row(scene, "user-rpc", user_server, users);
  print_row("", "order-db", order_server, orders);
}

}  // namespace

int main() {
  vt::Scheduler scheduler({.carriers = 2});
  std::printf("%d fibers and %d threads call at once; the peak is the downstream's own count.\n\n",
              kFibers, kThreads);
  std::printf("%-26s %-9s %5s %7s %10s %9s\n", "", "resource", "peak", "served", "timed out",
              "fallback");
  flood<UnlimitedService>(scheduler, "no limit, 5 ms calls", 5ms);
  flood<RemoteCallService>(scheduler, "limited, 5 ms calls", 5ms);
  flood<RemoteCallService>(scheduler, "limited, slowed to 100 ms", 100ms);
}
