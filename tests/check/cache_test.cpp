// A cached summary is used when nothing has changed, and never otherwise.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "check/project.hpp"

namespace vt::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Cache : public testing::Test, public Project {
 protected:
  void SetUp() override {
    write("second/load.hpp", kNet + kLimit + "inline int load() { return query(); }\n");
    write("main.cpp",
          "#include <load.hpp>\n"
          "#if __has_include(\"extra.hpp\") || defined(EXTRA)\n"
          "int extra() { return query(); }\n"
          "#endif\n"
          "int local();\n"
          "int main() { return load() + local(); }\n");
    write("other.cpp", "int other() { return 0; }\n");
    write_database({"g++", "-Ifirst", "-Isecond"});
    ASSERT_EQ(check().status, 0);
  }

  void expect_only_main_is_parsed_and_fails() const {
    const Finished result = check({"--verbose"});
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_THAT(result.err, testing::ContainsRegex("parsed [^\n]*main.cpp"));
    EXPECT_THAT(result.err, testing::ContainsRegex("cached [^\n]*other.cpp"));
  }
};

TEST_F(Cache, IsUsedWhenOnlyTimesChange) {
  fs::last_write_time(path() / "main.cpp",
                      fs::file_time_type::clock::now() + std::chrono::hours(1));
  EXPECT_THAT(check({"--verbose"}).err,
              testing::AllOf(HasSubstr("cached"), Not(HasSubstr("parsed"))));
}

TEST_F(Cache, SeesAnEditThatKeepsSizeAndTime) {
  const fs::path header = path() / "second/load.hpp";
  const auto time = fs::last_write_time(header);
  std::string text = read_file(header);
  write(header, text.replace(text.find("\"db\""), 4, "\"xx\""));
  fs::last_write_time(header, time);
  expect_only_main_is_parsed_and_fails();
}

TEST_F(Cache, SeesAHeaderThatShadowsAnother) {
  write("first/load.hpp", kNet + "inline int load() { return query(); }\n");
  fs::create_directory(path() / "unrelated");
  EXPECT_EQ(check().status, 1);
  fs::remove(path() / "first/load.hpp");
  EXPECT_EQ(check().status, 0);
  write("first/load.hpp", kNet + "inline int load() { return query(); }\n");
  expect_only_main_is_parsed_and_fails();
}

TEST_F(Cache, SeesAFileThatWasOnlySought) {
  write("extra.hpp", "");
  expect_only_main_is_parsed_and_fails();
  fs::remove(path() / "extra.hpp");
  EXPECT_EQ(check().status, 0);
}

TEST_F(Cache, SeesNewOptions) {
  write_database({"g++", "-Ifirst", "-Isecond", "-DEXTRA"});
  EXPECT_EQ(check().status, 1);
}

TEST_F(Cache, SeesANewVersionOfTheCompiler) {
  write("main.cpp", kNet + "#if __GNUC__ == 99\nint main() { return query(); }\n#endif\n");
  const auto install = [&](const std::string& name, const std::string& options) {
    fs::permissions(write(name, "#!/bin/sh\nexec g++ -w " + options + " \"$@\"\n"),
                    fs::perms::owner_all);
    write_database({path() / name});
  };
  install("old-g++", "");
  EXPECT_EQ(check().status, 0);
  install("new-g++", "-D__GNUC__=99 -D__VERSION__=99");
  EXPECT_EQ(check().status, 1);
}

TEST_F(Cache, SeesNewPatterns) {
  write("vtlimit.toml", "[[downstream]]\nfunctions = [\"local\"]\n");
  EXPECT_EQ(check().status, 1);
}

TEST_F(Cache, IgnoresDamagedEntries) {
  for (const fs::directory_entry& entry : fs::directory_iterator(path() / "vtlimit-check-cache")) {
    fs::resize_file(entry, entry.file_size() / 2);
  }
  const Finished result = check({"--verbose"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, Not(HasSubstr("cached")));
}

}  // namespace
}  // namespace vt::test
