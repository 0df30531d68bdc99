#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace refresh {

// Connections that wait to be used again. It needs no bound and nobody waits for it: under a limit
// of 30, no more than 30 are ever made.
template <class Connection>
class Idle {
 public:
  // Null if there is none.
  std::unique_ptr<Connection> take() {
    const std::lock_guard lock(mutex_);
    if (connections_.empty()) {
      return nullptr;
    }
    auto connection = std::move(connections_.back());
    connections_.pop_back();
    return connection;
  }

  void put(std::unique_ptr<Connection> connection) {
    const std::lock_guard lock(mutex_);
    connections_.push_back(std::move(connection));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> connections_;
};

}  // namespace refresh
