// Blocking TCP on 127.0.0.1, for servers that tests run themselves.
#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace vt::test {

// Runs `serve` on a thread of its own for each connection, and closes the connection afterwards.
class TcpServer {
 public:
  explicit TcpServer(std::function<void(int fd)> serve);
  TcpServer(const TcpServer&) = delete;
  TcpServer& operator=(const TcpServer&) = delete;
  // Shuts every connection down, and waits for `serve` to return.
  ~TcpServer();

  int port() const { return port_; }

 private:
  void accept_all();

  std::function<void(int)> serve_;
  int listener_ = -1;
  int port_ = 0;
  std::mutex mutex_;
  std::set<int> open_;  // Guarded by mutex_.
  std::vector<std::thread> servers_;
  std::thread acceptor_;
};

}  // namespace vt::test
