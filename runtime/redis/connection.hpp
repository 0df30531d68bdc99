// A blocking connection to Redis. The only code that sees hiredis.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "address.hpp"
#include "tls.hpp"

struct redisContext;  // NOLINT(readability-identifier-naming): hiredis names it.

namespace vt::redis {

// Every method throws std::runtime_error if Redis does not answer, or answers with an error.
class Connection {
 public:
  struct Reply {
    std::string text;
    std::vector<long long> numbers;  // The integers of an array.
  };

  // Connects, logs in and selects the database. `timeout` bounds each step but the look-up of the
  // host's name, and each later call.
  Connection(const Address& address, std::chrono::milliseconds timeout);

  Reply call(const std::vector<std::string>& command);

 private:
  std::chrono::milliseconds timeout_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  Stream stream_{nullptr, BIO_free_all};  // Over the context's socket.
};

}  // namespace vt::redis
