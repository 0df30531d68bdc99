#include <gmock/gmock.h>

#include "builds/project.hpp"
#include "support/mariadb.hpp"

namespace vt::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Interposition : public testing::TestWithParam<std::string> {
 protected:
  void configure(Words options = {}) {
    const auto vendor = project_.source() / "vendor";
    project_.succeed({kGcc, "-I../..", "-fPIC", "-shared", "vendor.cpp", "-o", "libvendor.so"},
                     vendor);
    project_.succeed({kGcc, "-c", "middle.cpp"}, vendor);
    project_.succeed({"ar", "rc", "libmiddle.a", "middle.o"}, vendor);
    options.push_back("-DPREBUILT=" + vendor.string());
    options.emplace_back("-DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed");
    project_.configure(GetParam(), options);
  }

  const Project& project() const { return project_; }

 private:
  Project project_{"interposed"};
};

TEST_P(Interposition, LimitsCallsFromTheTargetAndFromArchivesThatWereNotRecompiled) {
  configure({"-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
  project().build();
  EXPECT_THAT(project().output_of("app"),
              testing::StartsWith("direct 1/4\n42\narchive 1/4\noverload 0/4\nping 1/2\n-1\n"
                                  "vtlimit: warning: vendor::fetch: no permit"));
  EXPECT_THAT(project().build(), Not(HasSubstr("Building")));
  EXPECT_THAT(read_file(project().binary() / "compile_commands.json"),
              ContainsRegex("-DVT_INTERPOSED=[^ ]*/limits.hpp[^ ]* "
                            "-DVT_INTERPOSED_2=[^ ]*/more_limits.hpp[^\n]*/main.cpp"));

  project().replace(project().source() / "more_limits.hpp", "(2,", "(5,");
  project().build();
  EXPECT_THAT(project().output_of("app"), HasSubstr("ping 1/5"));
}

TEST_P(Interposition, RefusesWhatItCannotReach) {
  configure();
  EXPECT_THAT(project().fail(project().build_command("refused")),
              AllOf(ContainsRegex("refused.hpp:5:.*'vendor_log' cannot be interposed"),
                    ContainsRegex("refused.hpp:6:.*'strlen' cannot be interposed"),
                    ContainsRegex("refused.hpp:8:.*it is a template"),
                    ContainsRegex("refused.hpp:9:.*it is inline")));
  EXPECT_THAT(project().fail(project().build_command("mistyped")),
              ContainsRegex("mistyped.hpp:4:.*nothing that is linked defines it"));
  project().build("library");
  EXPECT_THAT(project().fail(project().build_command("forgotten")),
              ContainsRegex("more_limits.hpp:3:.*libvendor.so defines it without one"));
}

INSTANTIATE_TEST_SUITE_P(With, Interposition, testing::Values(kGcc, kClang), kNameOfCompiler);

TEST(MariaDb, CountsNoMoreRunningQueriesThanTheLimit) {
  const Project project("mariadb");
  project.configure(kGcc);
  project.build();

  // Each query records the server's count of those that run: itself, and those asleep. The first
  // ones wait until `crowd` have been seen, and all linger, so that any excess would show.
  const MariaDb server;
  server.query("CREATE TABLE seen (running INT) ENGINE=MEMORY");
  const auto peak_of = [&](const std::string& program, const std::string& crowd) {
    const std::string query = R"(BEGIN NOT ATOMIC REPEAT
        DO SLEEP(0.05 + RAND() / 10);
        SELECT COUNT(*) + 1 INTO @running FROM information_schema.processlist
          WHERE state = 'User sleep';
        INSERT INTO seen VALUES (@running);
      UNTIL (SELECT MAX(running) FROM seen) >= )" +
                              crowd + " END REPEAT; END";
    server.query("DELETE FROM seen");
    project.succeed({project.binary() / program, std::to_string(server.port()), query});
    return server.query("SELECT MAX(running) FROM seen");
  };
  EXPECT_EQ(peak_of("unlimited", "12"), "12");
  EXPECT_EQ(peak_of("limited", "3"), "3");
}

}  // namespace
}  // namespace vt::test
