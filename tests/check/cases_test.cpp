// The programs of test-inputs/check, which carry the findings that they expect.
#include <gtest/gtest.h>

#include <algorithm>

#include "check/project.hpp"

namespace vt::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> all_cases() {
  std::vector<fs::path> cases;
  for (const fs::directory_entry& group : fs::directory_iterator(kCheckInputs / "cases")) {
    for (const fs::directory_entry& one : fs::directory_iterator(group)) {
      cases.push_back(one);
    }
  }
  std::ranges::sort(cases);
  return cases;
}

std::string name_of(const testing::TestParamInfo<fs::path>& info) {
  return info.param.parent_path().filename().string() + '_' + info.param.stem().string();
}

class Case : public testing::TestWithParam<fs::path> {};

TEST_P(Case, HasItsFindings) {
  const Project project;
  fs::copy(GetParam(), project.path(), fs::copy_options::recursive);
  project.expect_commented_findings();
}

INSTANTIATE_TEST_SUITE_P(Inputs, Case, testing::ValuesIn(all_cases()), name_of);

TEST(Catalogue, KnowsTheStubsThatProtocGenerates) {
  const Project project;
  fs::copy(kCheckInputs / "grpc", project.path());
  const Finished generated =
      run({"protoc", "--cpp_out=.", "--grpc_out=.",
           "--plugin=protoc-gen-grpc=/usr/bin/grpc_cpp_plugin", "users.proto"},
          project.path());
  ASSERT_EQ(generated.status, 0) << generated.err;
  fs::rename(project / "users.grpc.pb.cc", project / "users.grpc.pb.cpp");
  project.expect_commented_findings();
}

TEST(Compilers, ClangBuildsAreReadToo) {
  const Project project;
  fs::copy(kCheckInputs / "cases/tasks/thread.cpp", project.path());
  project.write_database({"clang++-19", "-std=c++17", "-Wall", "-Werror"});
  project.expect_commented_findings();
}

}  // namespace
}  // namespace vt::test
