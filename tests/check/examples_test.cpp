// The check on the examples, with the commands that this build compiles them by.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "check/project.hpp"

namespace vt::test {
namespace {

namespace fs = std::filesystem;

const fs::path kExamples = VTLIMIT_SOURCE_DIR "/examples";

// A copy of one example, which a test may edit.
class Example : public Project {
 public:
  explicit Example(const std::string& name) {
    fs::copy(kExamples / name, path(), fs::copy_options::recursive);
    std::string database = read_file(VTLIMIT_BINARY_DIR "/compile_commands.json");
    const std::string original = kExamples / name;
    for (std::size_t at = 0; (at = database.find(original, at)) != std::string::npos;) {
      database.replace(at, original.size(), path());
    }
    is_built = database.find(path()) != std::string::npos;
    write("compile_commands.json", database);
  }

  void expect_clean() const {
    const Finished result = check({"."});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, testing::StartsWith("0 errors and 0 warnings")) << result.err;
  }

  bool is_built = false;
};

TEST(Examples, AreClean) {
  int checked = 0;
  for (const fs::directory_entry& folder : fs::directory_iterator(kExamples)) {
    const std::string name = folder.path().filename();
    if (!folder.is_directory() || name == "price-refresh") {  // The next test has that one.
      continue;
    }
    SCOPED_TRACE(name);
    if (const Example example(name); example.is_built) {
      example.expect_clean();
      ++checked;
    }
  }
  EXPECT_GT(checked, 0);
}

TEST(Examples, PriceRefreshIsCleanAndNeedsEachOfItsLimits) {
  const Example example("price-refresh");
  if (!example.is_built) {
    GTEST_SKIP() << "price-refresh is not part of this build";
  }
  example.expect_clean();

  const std::string limit = "[[vt::semaphore_limit";
  int removed = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(kExamples / "price-refresh")) {
    if (file.path().extension() != ".hpp" && file.path().extension() != ".cpp") {
      continue;
    }
    const std::string text = read_file(file);
    for (auto at = text.find(limit); at != std::string::npos; at = text.find(limit, at + 1)) {
      const std::size_t length = text.find("]]", at) + 2 - at;
      example.write(file.path().filename(), std::string(text).erase(at, length));
      const Finished result = example.check({"."});
      EXPECT_EQ(result.status, 1) << "without " << text.substr(at, length) << '\n' << result.err;
      EXPECT_THAT(result.out, testing::HasSubstr("[unlimited-call]"));
      ++removed;
    }
    example.write(file.path().filename(), text);
  }
  EXPECT_GE(removed, 2);
}

}  // namespace
}  // namespace vt::test
