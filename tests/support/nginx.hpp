#pragma once

#include <optional>
#include <string>

#include "support/loopback.hpp"
#include "support/process.hpp"

namespace vt::test {

// An nginx of the test's own on 127.0.0.1, with the echo module, that speaks HTTP and HTTPS.
class Nginx {
 public:
  // `locations` goes inside the server block. Returns once it listens, or throws with its log.
  explicit Nginx(const std::string& locations);

  // "http://127.0.0.1:PORT"
  std::string http() const { return "http://127.0.0.1:" + std::to_string(http_port_); }
  std::string https() const { return "https://127.0.0.1:" + std::to_string(https_port_); }

  // The server's self-signed certificate.
  std::string certificate() const { return folder_ / "certificate.pem"; }

 private:
  int http_port_ = free_port();
  int https_port_ = free_port();
  Scratch folder_;
  std::optional<Process> process_;
};

}  // namespace vt::test
