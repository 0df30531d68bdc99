// A shared preamble changes no result: where it might, the unit is read without it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "check/project.hpp"

namespace vt::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const std::string kCurl = "extern \"C\" int curl_easy_perform(void* = nullptr);\n";
const std::string kLibrary = "#include \"lib/big.h\"\n";
const std::string kCommon = "#include \"common.hpp\"\n";

// Four plain units open with common.hpp, which includes a library. Each test adds odd.cpp.
class Preamble : public testing::Test, public Project {
 protected:
  void SetUp() override {
    write("vtlimit.toml", "[library]\nheaders = [\"lib/*\"]\n");
    write_library("");
    write_common("");
    for (const std::string name : {"a", "b", "c", "d"}) {
      write(name + ".cpp", std::string(kCommon).append("int ").append(name).append(";\n"));
    }
  }

  // Large enough to be worth sharing, and quick to parse.
  void write_library(const std::string& text) const {
    write("lib/big.h", "#pragma once\n" + kCurl + text + "//" + std::string(300'000, '-') + '\n');
  }

  void write_common(const std::string& text) const {
    write("common.hpp", "#pragma once\n" + kLibrary + "struct Common {};\n" + text);
  }

  // The first letter of each unit that was parsed after a preamble.
  static std::string sharers_in(const Finished& result) {
    std::string letters;
    for (const std::string& line : lines_of(result.err)) {
      if (line.ends_with(" after a shared preamble")) {
        letters += line[line.rfind('/') + 1];
      }
    }
    std::ranges::sort(letters);
    return letters;
  }

  void expect_same_findings(const std::string& sharers) const {
    const Finished shared = check({"--no-cache", "--verbose", "--format=json"});
    const Finished alone = check({"--no-cache", "--verbose", "--format=json", "--no-preambles"});
    EXPECT_EQ(sharers_in(shared), sharers) << shared.err;
    EXPECT_EQ(sharers_in(alone), "");
    EXPECT_EQ(shared.out, alone.out);
    expect_commented_findings();
  }

  void expect_same_refusal(const std::string& cause) const {
    const std::string shared = check({"--no-cache"}).err;
    const std::string alone = check({"--no-cache", "--no-preambles"}).err;
    ASSERT_THAT(shared, HasSubstr(cause));
    EXPECT_EQ(shared.substr(shared.find("error:")), alone.substr(alone.find("error:")));
  }

  std::vector<fs::path> cached_preambles() const {
    std::vector<fs::path> files;
    for (const fs::directory_entry& file : fs::directory_iterator(path() / "vtlimit-check-cache")) {
      if (file.path().extension() == ".preamble") {
        files.push_back(file);
      }
    }
    return files;
  }
};

TEST_F(Preamble, HoldsTheStandardLibraryWhateverTheOrderOfIncludes) {
  write_common(R"(#include <functional>
#include <cstdio>
inline int twice(const std::function<int()>& work) { return work() + work(); }
inline int ping() { return twice([] { return curl_easy_perform(); }); }  // expect: unlimited-call
)");
  write("odd.cpp", "#include <cstdio>\n#include <cstring>\n" + kCommon + kLimit +
                       "int load() { return twice([] { return curl_easy_perform(); }); }\n");
  expect_same_findings("abcdo");
}

TEST_F(Preamble, KeepsMacrosAndTheCompilersBranches) {
  write_common(R"(#define LIMITED [[vt::semaphore_limit(4, "db")]]
#ifndef __clang__
inline int only_gcc() { return curl_easy_perform(); }  // expect: unlimited-call
#endif
)");
  write("odd.cpp", kCommon + R"(#include <stddef.h>
LIMITED int load() { return curl_easy_perform(); }  // expect: no-timeout
#if __GNUC__ >= 12 && !defined(__clang__)
int main() { return curl_easy_perform(); }  // expect: unlimited-call
#endif
)");
  expect_same_findings("abcdo");
}

TEST_F(Preamble, LeavesAnnotatedHeadersToEachUnit) {
  write_common(R"(int cached();
[[vt::semaphore_limit(4, "db", 100), vt::fallback(cached)]] inline int load() { return 0; }
)");
  write(
      "odd.cpp",
      kCommon + "int cached() { return curl_easy_perform(); }  // expect: unlimited-call falls\n");
  expect_same_findings("abcdo");

  write_common("");
  write_library("[[vt::downstream(\"db\")]] int send();\n");
  write("odd.cpp", kCommon + "int main() { return send(); }  // expect: unlimited-call\n");
  expect_same_findings("");
}

TEST_F(Preamble, HidesNoBadAnnotation) {
  write_common("[[vt::semaphore_limt(4, \"db\")]] inline void load() {}\n");
  expect_same_refusal("did you mean vt::semaphore_limit");
  write_common("");
  write_library("inline void load() { [] [[vt::limit]] () {}(); }\n");
  expect_same_refusal("unknown attribute vt::limit");
}

TEST_F(Preamble, ItsTemplatesMayBeSpecialisedWithALimit) {
  write_common("template <class T, int N> struct Pool;\n");
  write("odd.cpp", kCommon + R"(struct Row {};
template <int N> struct Pool<Row, N> {
  [[vt::semaphore_limit(N, "db", 100)]] void take() {}
};
int main() { Pool<Row, 0>().take(); }
)");
  expect_same_refusal("the limit must be at least 1");
}

TEST_F(Preamble, IsNotForAUnitThatConfiguresTheLibrary) {
  write_library(R"(template <class Work> void run(Work work) {
#ifdef LIB_EAGER
  work();
#endif
}
)");
  const std::string use = R"(
auto job = [] { curl_easy_perform(); };  // expect: unlimited-call 'main' calls
void load() { job(); }
[[vt::semaphore_limit(4, "db", 100)]] void guarded() { load(); }
int main() { run(job); }
)";
  write("odd.cpp", "#define LIB_EAGER\n" + kCommon + use);
  expect_same_findings("abcd");
  write("odd.cpp", "// flags: -DLIB_EAGER\n" + kCommon + use);
  write_database();
  expect_same_findings("abcd");
}

TEST_F(Preamble, IsSharedAcrossOptionsThatNoLibraryMentions) {
  write("a.cpp", "// flags: -DSHOP_EXPORTS\n" + kCommon);
  write("b.cpp", "// flags: -Ielsewhere\n" + kCommon);
  write("odd.cpp", kCommon + R"(#ifndef SHOP_EXPORTS
int main() { return curl_easy_perform(); }  // expect: unlimited-call
#endif
)");
  expect_same_findings("abcdo");
}

TEST_F(Preamble, IsNotForAUnitThatWouldSeeAMacroTooEarly) {
  write_library("#define LIB_VERSION 2\n");
  write("odd.cpp", R"(#ifndef LIB_VERSION
#define OLD_WAY 1
#endif
)" + kCommon + R"(#ifdef OLD_WAY
int main() { return curl_easy_perform(); }  // expect: unlimited-call
#endif
)");
  expect_same_findings("abcd");
}

TEST_F(Preamble, IsNotForAUnitThatEnclosesTheLibrary) {
  write("vtlimit.toml",
        "[library]\nheaders = [\"lib/*\"]\n[[downstream]]\nfunctions = [\"vendor::send\"]\n");
  write_library("int send();\n");
  write("odd.cpp", "namespace vendor {\n" + kLibrary + R"(}
using namespace vendor;
int main() { return send(); }  // expect: unlimited-call
)");
  expect_same_findings("abcd");
}

TEST_F(Preamble, IsNotForAUnitThatGivesTheLibraryAFunction) {
  write_library("void report(long);\ntemplate <class T> void fail(T) { report(T::kCode); }\n");
  write("odd.cpp",
        "void report(int);\n" + kLibrary + R"(struct Error { static const int kCode = 1; };
void report(int) { curl_easy_perform(); }  // expect: unlimited-call 'main' calls
[[vt::semaphore_limit(4, "db", 100)]] void guarded() { report(2); }
int main() { fail(Error()); }
)");
  expect_same_findings("abcd");
}

TEST_F(Preamble, ItsInstancesYieldToWhatAUnitDeclaresLater) {
  write_common(R"(template <class T> struct Sink { static void put() {} };
template <class T> void store(T) {}
template <class T> void later(T);
template <class T> void save(T value) { store(value); Sink<T*>::put(); later(value); }
inline void save_all() { save(Common()); }
)");
  const std::string call = "{ curl_easy_perform(); }  // expect: unlimited-call 'save' calls\n";
  write("odd.cpp", kCommon + "void store(Common) " + call);
  expect_same_findings("abcd");
  write("odd.cpp", kCommon + "template <> void store(Common) " + call);
  expect_same_findings("abcd");
  write("odd.cpp",
        kCommon + "template <class T> struct Sink<T*> {\nstatic void put() " + call + "};");
  expect_same_findings("abcd");
  write("odd.cpp", kCommon + "template <class T> void later(T) " + call);
  expect_same_findings("abcdo");
}

TEST_F(Preamble, IsSharedWithAUnitThatOnlyReusesAMembersName) {
  write_common(R"(struct Matcher {
  template <class T> bool matches(T) { return true; }
  template <class T> bool accepts(T value) { return matches(value); }
};
inline bool accept_all() { return Matcher().accepts(Common()); }
)");
  write("odd.cpp", kCommon + "template <class T> bool matches(T) { return false; }\n");
  expect_same_findings("abcdo");
}

TEST_F(Preamble, IsKeptForTheRerunOfOneUnit) {
  check();
  write("a.cpp", kCommon + "int main() { return curl_easy_perform(); }\n");
  const Finished rerun = check({"--verbose"});
  EXPECT_EQ(rerun.status, 1);
  EXPECT_EQ(sharers_in(rerun), "a");

  fs::resize_file(cached_preambles().at(0), 1000);
  write("a.cpp", kCommon);
  const Finished damaged = check({"--verbose"});
  EXPECT_EQ(damaged.status, 0);
  EXPECT_EQ(sharers_in(damaged), "");
}

TEST_F(Preamble, IsReplacedAfterAnEditThatKeepsSizeAndTime) {
  write("a.cpp", kCommon + "int main() { return lib::run([] { return curl_easy_perform(); }); }\n");
  write_library("namespace lib { template <class F> int run(F) { return 100; } }\n");
  const auto time = fs::last_write_time(path() / "lib/big.h");
  const std::string before = check().out;
  write_library("namespace lib {template <class F> int run(F f){ return f(); } }\n");
  fs::last_write_time(path() / "lib/big.h", time);
  const Finished after = check({"--verbose"});
  EXPECT_THAT(before, testing::Not(HasSubstr("'main' calls")));
  EXPECT_THAT(after.out, HasSubstr("'main' calls"));
  EXPECT_EQ(sharers_in(after), "abcd");
  EXPECT_EQ(cached_preambles().size(), 1);
}

TEST_F(Preamble, LeavesNoSummaryBlindToAHeaderThatAppears) {
  write_common("#if __has_include(\"extra.hpp\")\n#include \"extra.hpp\"\n#endif\n");
  ASSERT_EQ(sharers_in(check({"--verbose"})), "abcd");
  write("extra.hpp", "inline int extra() { return curl_easy_perform(); }\n");
  EXPECT_EQ(check().status, 1);
}

}  // namespace
}  // namespace vt::test
