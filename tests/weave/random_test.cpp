// Set VTLIMIT_SEED to try another program.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "weave/compile.hpp"
#include "weave/random_program.hpp"

namespace vt::test {
namespace {

constexpr int kFunctions = 400;

void expect_same_output(const std::string& compiler, unsigned seed) {
  if (const char* chosen = std::getenv("VTLIMIT_SEED")) {
    seed = static_cast<unsigned>(std::stoul(chosen));
  }
  const Scratch scratch;
  scratch.write("random.cpp", random_program(seed, kFunctions));
  const Words command =
      Words{compiler, "-std=c++23", kRuntimeHeaders, "random.cpp"} + runtime_library();
  const Finished woven = weave(command + kStrict + Words{"-DWOVEN", "-o", "woven"}, scratch.path());
  ASSERT_EQ(woven.status, 0) << woven.err;
  const Finished plain = run(command + Words{"-w", "-o", "plain"}, scratch.path());
  ASSERT_EQ(plain.status, 0) << plain.err;

  const std::string expected = run({scratch / "plain"}).out;
  EXPECT_GE(std::ranges::count(expected, '\n'), 2 * kFunctions);
  EXPECT_EQ(run({scratch / "woven"}).out, expected);
}

TEST(RandomProgram, PrintsTheSameWovenWithGcc) {
  expect_same_output(kGcc, 1);
}

TEST(RandomProgram, PrintsTheSameWovenWithClang) {
  expect_same_output(kClang, 2);
}

}  // namespace
}  // namespace vt::test
