// A program in a scratch folder, on which the real `vtlimit` is run.
#pragma once

#include <llvm/Support/JSON.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/scratch.hpp"
#include "support/words.hpp"

namespace vt::test {

inline const std::filesystem::path kCheckInputs = VTLIMIT_SOURCE_DIR "/test-inputs/check";

inline const std::string kNet = "#include \"net.hpp\"\n";
inline const std::string kLimit = "[[vt::semaphore_limit(4, \"db\", 100)]] ";

class Project : public Scratch {
 public:
  // Lists every .cpp and .c file in compile_commands.json, as its leading comments ask.
  void write_database(const Words& compiler = {"g++", "-std=c++20"}) const;

  // Runs `vtlimit COMMAND -p .` there. Writes the database first if there is none.
  Finished vtlimit(const std::string& command, const Words& options = {}) const;
  Finished check(const Words& options = {}) const { return vtlimit("check", options); }

  // Fails the test unless the findings are just those that the files' comments expect.
  void expect_commented_findings() const;
};

// Null, with the test failed, if the text is not JSON.
llvm::json::Value parse_json(const std::string& text);

}  // namespace vt::test
