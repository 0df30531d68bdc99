// vt_weave in a project of a user's, against the installed package.

#include <gmock/gmock.h>

#include "weave/compile.hpp"

namespace vt::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

void install(const fs::path& prefix) {
  const std::string into = "-DCMAKE_INSTALL_PREFIX=" + prefix.string();
  for (const std::string part : {"/runtime/core", "/tool", ""}) {
    const Finished installed =
        run({"cmake", into, "-DCMAKE_INSTALL_LOCAL_ONLY=" + std::string(part.empty() ? "1" : "0"),
             "-P", VTLIMIT_BINARY_DIR + part + "/cmake_install.cmake"});
    ASSERT_EQ(installed.status, 0) << installed.err;
  }
}

void build_and_edit(const std::string& compiler, const std::string& generator) {
  const Scratch scratch;
  ASSERT_NO_FATAL_FAILURE(install(scratch / "prefix"));
  fs::copy(kInputs / "first-project", scratch / "source", fs::copy_options::recursive);
  const Finished configured = run(
      {"cmake", "-S", "source", "-B", "build", "-G", generator, "-DCMAKE_CXX_COMPILER=" + compiler,
       "-DCMAKE_PREFIX_PATH=" + (scratch / "prefix").string()},
      scratch.path());
  ASSERT_EQ(configured.status, 0) << configured.err;
  const auto build = [&] {
    const Finished built = run({"cmake", "--build", scratch / "build"});
    EXPECT_EQ(built.status, 0) << built.out << built.err;
    return built.out;
  };

  build();
  EXPECT_EQ(run({scratch / "build/app"}).out, "3");
  EXPECT_THAT(build(), Not(HasSubstr("Building")));

  std::string header = read_file(scratch / "source/include/service.hpp");
  scratch.write("source/include/service.hpp", header.replace(header.find("= 3"), 3, "= 5"));
  EXPECT_THAT(build(), Not(HasSubstr("unrelated.cpp")));
  EXPECT_EQ(run({scratch / "build/app"}).out, "5");

  fs::last_write_time(scratch / "prefix/bin/vtlimit", fs::file_time_type::clock::now());
  EXPECT_THAT(build(), HasSubstr("service.cpp"));
}

TEST(FirstProject, BuildsWithGccAndNinja) {
  build_and_edit(kGcc, "Ninja");
}

TEST(FirstProject, BuildsWithClangAndMake) {
  build_and_edit(kClang, "Unix Makefiles");
}

TEST(Print, ShowsTheWovenTextAndCompilesNothing) {
  const Scratch scratch;
  scratch.write("a.cpp", "[[vt::semaphore_limit(30, \"db\", 5000)]] void query() {}\n");
  const Finished printed = run(
      {VTLIMIT_TOOL, "weave", "--print", "--", kGcc, "-c", "a.cpp", "-o", "a.o"}, scratch.path());
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.out,
              HasSubstr(R"(Site vt_site{"db", 30, ::vt::woven::timeout(5000), "query"})"));
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

}  // namespace
}  // namespace vt::test
