// Every kind of library, under the settings that real builds use.

#include <gmock/gmock.h>

#include "builds/project.hpp"

namespace vt::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string kAllLimited =
    "archive 1/3\ngenerated 1/6\nshared 1/4\nobjects 1/5\nmiddle 1/7\napp 1/7\n";
const std::string kMake = "-GUnix Makefiles";
const Words kLto = {"-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_POLICY_DEFAULT_CMP0069=NEW",
                    "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"};

struct Setting {
  std::string name;
  std::string compiler;
  Words options;
  std::string program = "app";
};

class Libraries : public testing::TestWithParam<Setting> {};

TEST_P(Libraries, AreAllLimited) {
  const Project project("libraries");
  project.configure(GetParam().compiler, GetParam().options);
  EXPECT_THAT(project.build(), Not(HasSubstr("warning")));
  EXPECT_EQ(project.output_of(GetParam().program), kAllLimited);
}

INSTANTIATE_TEST_SUITE_P(
    Under, Libraries,
    testing::Values(
        Setting{"Unity", kGcc, {"-DCMAKE_UNITY_BUILD=ON"}}, Setting{"GccLto", kGcc, kLto},
        Setting{"ClangLto", kClang, kLto},
        Setting{"ResponseFiles", kGcc, {"-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON"}},
        Setting{"MultiConfig", kClang, {"-GNinja Multi-Config"}, "Debug/app"},
        Setting{"GccOnlyFlags",
                kGcc,
                {"-DCMAKE_CXX_FLAGS=-fno-var-tracking-assignments -fipa-pta -fconserve-stack "
                 "-Wlogical-op -Wuseless-cast -mindirect-branch=thunk"}},
        Setting{"StrippedByGold",
                kGcc,
                {"-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=gold -s -Wl,--gc-sections"}}),
    [](const auto& info) { return info.param.name; });

class Edits : public testing::TestWithParam<Setting> {};

TEST_P(Edits, RebuildWhatTheyShouldAndErrorsNameTheUsersLine) {
  const Project project("libraries");
  project.configure(GetParam().compiler, GetParam().options);
  project.build();
  EXPECT_EQ(project.output_of("app"), kAllLimited);
  EXPECT_THAT(project.build(), Not(ContainsRegex("Building|Linking")));

  project.replace(project.source() / "parts/api.hpp", "kPermits = 3", "kPermits = 8");
  EXPECT_THAT(project.build(), AllOf(HasSubstr("caller.cpp"), Not(HasSubstr("main.cpp"))));
  EXPECT_THAT(project.output_of("app"), HasSubstr("archive 1/8"));

  // Clang's parse has no warnings, so this error is the compiler's own, in the woven text.
  const fs::path source = project.source() / "parts/archive.cpp";
  project.replace(source, "in_generated();", "int unused;");
  EXPECT_THAT(project.fail(project.build_command()),
              HasSubstr(source.string() + ":7:7: error: unused variable"));
  project.replace(source, "int unused;", "in_generated();");
  project.build();
  EXPECT_THAT(project.build(), Not(ContainsRegex("Building|Linking")));

  // A unit that had no annotation gains one.
  project.write(project.source() / "middle.cpp", "void in_middle() {}\n");
  project.build();
  project.write(
      project.source() / "middle.cpp",
      "#include \"probe.hpp\"\n"
      "[[vt::semaphore_limit(9, \"new\")]] void in_middle() { report(\"new\", \"new\"); }");
  project.build();
  EXPECT_THAT(project.output_of("app"), HasSubstr("new 1/9"));
}

INSTANTIATE_TEST_SUITE_P(With, Edits,
                         testing::Values(Setting{"GccAndNinja", kGcc, {}},
                                         Setting{"GccAndMake", kGcc, {kMake}},
                                         Setting{"ClangAndNinja", kClang, {}},
                                         Setting{"ClangAndMake", kClang, {kMake}}),
                         [](const auto& info) { return info.param.name; });

class EachCompiler : public testing::TestWithParam<std::string> {};

TEST_P(EachCompiler, ReadsFilesAsWindowsSavesThemInFoldersWithSpacesAndChinese) {
  const Project project("libraries", "我的 项目 (2)");
  for (const auto& entry : fs::recursive_directory_iterator(project.source())) {
    if (entry.path().string().ends_with("pp")) {
      project.succeed({"sed", "-i", R"(1s/^/\xEF\xBB\xBF/; s/$/\r/)", entry.path()});
    }
  }
  project.configure(GetParam(), GetParam() == kGcc ? Words{kMake} : Words{});
  project.build();
  EXPECT_EQ(project.output_of("app"), kAllLimited);
  EXPECT_THAT(project.build(), Not(HasSubstr("Building")));
}

TEST_P(EachCompiler, WeavesWhatAPrecompiledHeaderHolds) {
  const Project project("precompiled");
  project.configure(GetParam());
  project.build();
  for (const std::string program : {"plain", "declared", "defined"}) {
    EXPECT_EQ(project.output_of(program), "declared 1/2\ndefined 1/3\n") << program;
  }
  project.replace(project.source() / "defined.hpp", "(3,", "(4,");
  project.build();
  EXPECT_EQ(project.output_of("defined"), "declared 1/2\ndefined 1/4\n");
}

INSTANTIATE_TEST_SUITE_P(With, EachCompiler, testing::Values(kGcc, kClang), kNameOfCompiler);

TEST(InstalledLibrary, WeavesThoseWhoLinkIt) {
  const Project library("exported");
  library.configure(kGcc, {"-DCMAKE_INSTALL_PREFIX=" + (library / "prefix").string()});
  library.build("install");

  const Project user("importer");
  const std::string found = "-Dclient_DIR=" + (library / "prefix/lib/cmake/client").string();
  user.configure(kClang, {found});
  user.build();
  EXPECT_EQ(user.output_of("inner/inner"), "compiled 1/2\ninlined 1/3\n");
  user.configure(kClang, {"-DFIND_AT_TOP=ON"});
  user.build();
  EXPECT_EQ(user.output_of("outer"), "compiled 1/2\ninlined 1/3\n");
}

TEST(CompileCommands, MarkEveryWovenUnit) {
  const Project project("libraries");
  project.configure(kGcc, {"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
  const std::string count = "grep -c -e \"$0\" compile_commands.json";
  EXPECT_EQ(project.succeed({"sh", "-c", count, "-DVT_WOVEN=1"}, project.binary()), "6\n");
  EXPECT_EQ(project.succeed({"sh", "-c", count, "\"command\""}, project.binary()), "6\n");
}

}  // namespace
}  // namespace vt::test
