#pragma once

#include <optional>
#include <string>

#include "support/loopback.hpp"
#include "support/process.hpp"

namespace vt::test {

// A PostgreSQL server of the test's own on 127.0.0.1. It checks no passwords, and takes up to 300
// connections.
class Postgres {
 public:
  // Returns once it accepts connections, or throws with its log.
  Postgres();
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;
  ~Postgres();

  // For PQconnectdb.
  std::string url() const;

 private:
  int port_ = free_port();
  Scratch folder_;
  std::optional<Process> process_;
};

}  // namespace vt::test
