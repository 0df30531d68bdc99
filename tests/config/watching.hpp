#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vt/config.hpp>

#include "support/captured_log.hpp"
#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace vt::test {

// A resource whose annotation says 10, and settings for it.
class Watching : public testing::Test {
 protected:
  static constexpr int kAnnotated = 10;

  std::string permits(int count) const {
    return "[" + limited.name() + "]\npermits = " + std::to_string(count) + "\n";
  }

  int limit() const { return limited.stats().limit; }

  [[nodiscard]] bool limit_becomes(int expected) const {
    return eventually([&] { return limit() == expected; });
  }

  // Waits for the watch to report `cause`, which must then be in the log too.
  [[nodiscard]] testing::AssertionResult fails_with(const ConfigWatch& watch,
                                                    const std::string& cause) const {
    if (eventually([&] { return watch.status().error.find(cause) != std::string::npos; }) &&
        log.mentions(cause)) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the error is: " << watch.status().error;
  }

  CapturedLog log;
  Limited limited{kAnnotated};
  WatchOptions quick{.interval = std::chrono::milliseconds(5),
                     .timeout = std::chrono::seconds(60),
                     .settle = std::chrono::milliseconds(5)};
};

}  // namespace vt::test
