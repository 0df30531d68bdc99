#pragma once

#include <atomic>
#include <string>

#include "support/tcp_server.hpp"

namespace vt::test {

// Forwards connections to a port of 127.0.0.1. While cut it loses every byte and closes nothing, as
// a network partition does.
class Proxy {
 public:
  explicit Proxy(int target) : target_(target), server_([this](int fd) { forward(fd); }) {}

  std::string url() const { return "redis://127.0.0.1:" + std::to_string(server_.port()); }
  void set_cut(bool cut) { cut_ = cut; }

 private:
  void forward(int client);

  const int target_;
  std::atomic<bool> cut_{false};
  TcpServer server_;
};

}  // namespace vt::test
