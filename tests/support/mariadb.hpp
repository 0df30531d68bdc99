#pragma once

#include <optional>
#include <string>

#include "support/loopback.hpp"
#include "support/process.hpp"

namespace vt::test {

// A MariaDB server of the test's own on 127.0.0.1, with an empty database named "test". It checks
// no passwords, so connect as root. It takes up to 1,000 connections.
class MariaDb {
 public:
  // Returns once it accepts connections, or throws with its log.
  MariaDb();

  int port() const { return port_; }

  // Runs statements in "test" with the `mariadb` command. Returns a line for each row, with tabs
  // between columns and no final newline. Throws if a statement fails.
  std::string query(const std::string& sql) const;

  // A global status variable, such as "Max_used_connections".
  long status(const std::string& variable) const;

 private:
  int port_ = free_port();
  Scratch folder_;
  std::optional<Process> process_;
};

}  // namespace vt::test
