#pragma once

#include <gtest/gtest.h>

#include <string>

#include "support/process.hpp"

namespace vt::test {

inline std::string local_url(int port, const std::string& path) {
  return "http://127.0.0.1:" + std::to_string(port) + path;
}

// Empty if nothing is served there yet.
inline std::string scrape(int port) {
  return run({"curl", "-sf", "--noproxy", "*", local_url(port, "/metrics")}).out;
}

inline void expect_promtool_to_accept(const std::string& metrics) {
  const Scratch scratch;
  scratch.write("metrics", metrics);
  const Finished checked = run({"sh", "-c", "promtool check metrics <metrics"}, scratch.path());
  EXPECT_EQ(checked.status, 0);
  EXPECT_EQ(checked.out + checked.err, "");
}

}  // namespace vt::test
