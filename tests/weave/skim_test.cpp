// The parse that leaves out what weaving does not need.

#include <gtest/gtest.h>

#include "weave/compile.hpp"

namespace vt::test {
namespace {

TEST(Skim, FindsEveryDefinitionWithNoFullReading) {
  const Scratch scratch;
  const Words command = {kGcc, kRuntimeHeaders, "shapes.cpp"};
  const Finished built = weave(
      command + Words{"-std=c++17", "-o", scratch / "app"} + runtime_library(), kInputs / "skim");
  ASSERT_EQ(built.status, 0) << built.err;
  const Finished ran = run({scratch / "app"});
  EXPECT_EQ(ran.status, 0) << ran.err;

  // The standard library of C++20 has shapes of its own.
  const auto woven_text = [&](const std::string& standard) {
    return run(Words{VTLIMIT_TOOL, "weave", "--print", "--"} + command + Words{standard},
               kInputs / "skim")
        .out;
  };
  EXPECT_EQ(woven_text("-std=c++20"), woven_text("-std=c++17"));
}

TEST(Skim, GivesWayToAFullReadingWhenItMissesAName) {
  const Scratch scratch;
  scratch.write("a.cpp", R"([[vt::semaphore_limit(1, "r")]] int first(), second();
int second() { return 2; })");
  const Finished printed =
      run({VTLIMIT_TOOL, "weave", "--print", "--", kGcc, "-c", "a.cpp"}, scratch.path());
  EXPECT_NE(printed.out.find(R"(kForever, "second"})"), std::string::npos) << printed.err;
}

}  // namespace
}  // namespace vt::test
