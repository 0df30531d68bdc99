// A real TCP service that counts its callers for itself.
#pragma once

#include <array>
#include <chrono>
#include <mutex>
#include <vector>

#include "support/server_pool.hpp"
#include "support/tcp_server.hpp"

namespace vt::test {

class Downstream {
 public:
  static constexpr int kClients = 16;

  // What has happened since the start, or the last reset().
  struct Record {
    double seconds = 0;
    int inside = 0;
    int peak = 0;
    double mean_inside = 0;
    std::array<int, kClients> inside_of{};
    std::array<int, kClients> peak_of{};
    std::array<int, kClients> served_of{};
    std::vector<double> latencies;  // Of each call served, in seconds, queueing included.
  };

  explicit Downstream(std::chrono::milliseconds service_time, int capacity = 1000);

  int port() const { return server_.port(); }
  void set_capacity(int capacity);

  Record record();
  // Returns the record, and starts a new one.
  Record reset();

 private:
  using Clock = std::chrono::steady_clock;

  void serve(int fd);
  double advance(const std::lock_guard<std::mutex>& held);

  const std::chrono::duration<double> service_time_;
  const Clock::time_point started_ = Clock::now();

  std::mutex mutex_;  // Guards the next three.
  ServerPool pool_;
  Record record_;
  double now_ = 0;

  TcpServer server_;
};

// One connection to a Downstream.
class DownstreamClient {
 public:
  DownstreamClient(int port, int client);
  DownstreamClient(const DownstreamClient&) = delete;
  DownstreamClient& operator=(const DownstreamClient&) = delete;
  ~DownstreamClient();

  // Returns once the downstream has served the call and stopped counting it.
  void call() const;

 private:
  int fd_;
  unsigned char client_;
};

// The value that `share` of `values` do not exceed, or 0 if there are none.
double quantile(std::vector<double> values, double share);

}  // namespace vt::test
