// vt_add_check in a project that uses the installed package.
#include <gmock/gmock.h>

#include "builds/project.hpp"

namespace vt::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(AddCheck, CountsAnInterposedCallAsCoveredOnlyInItsTarget) {
  const Project project("checked");
  project.configure(kGcc);
  EXPECT_THAT(project.build("check-service"), HasSubstr("0 errors and 0 warnings in 3 units"));
  EXPECT_THAT(project.fail(project.build_command("check-limits")),
              AllOf(HasSubstr("tool.cpp:3:21: error: 'curl_easy_perform'"),
                    HasSubstr("tool.cpp:3:50: error: 'vendor_query'"),
                    HasSubstr("2 errors and 0 warnings in 4 units")));

  project.replace(project.source() / "limits.hpp", "[[vt::semaphore_limit(8, \"http\", 100)]]", "");
  EXPECT_THAT(project.fail(project.build_command("check-service")),
              AllOf(HasSubstr("legacy.c:3:33: error: 'curl_easy_perform'"),
                    HasSubstr("service.cpp:5:38: error: 'curl_easy_perform'"),
                    HasSubstr("2 errors and 0 warnings")));
}

}  // namespace
}  // namespace vt::test
