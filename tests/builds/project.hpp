// A user's project: a copy of one in test-inputs/builds, built against the installed package.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/words.hpp"

namespace vt::test {

inline const std::string kTool = VTLIMIT_PREFIX "/bin/vtlimit";

// A scratch folder in which commands run, with caches of their own.
class Workspace : public Scratch {
 public:
  // Returns the status, and in `out` both streams.
  Finished attempt(Words command, const std::filesystem::path& folder = {}) const;

  // Returns both streams. Throws them if the command fails.
  std::string succeed(const Words& command, const std::filesystem::path& folder = {}) const;

  // Returns both streams. Throws them if the command succeeds.
  std::string fail(const Words& command, const std::filesystem::path& folder = {}) const;

  // Throws if the file lacks the text.
  void replace(const std::filesystem::path& file, const std::string& from,
               const std::string& to) const;
};

class Project : public Workspace {
 public:
  // The sources are copied below the folder `below`.
  explicit Project(const std::string& name, const std::string& below = "inputs");

  const std::filesystem::path& source() const { return source_; }
  const std::filesystem::path& binary() const { return binary_; }

  Words configure_command(const std::string& compiler, const Words& options = {}) const;
  Words build_command(const std::string& target = "all") const;

  // With Ninja, unless the options choose another generator.
  void configure(const std::string& compiler, const Words& options = {}) const;
  std::string build(const std::string& target = "all") const;
  std::string output_of(const std::string& program) const;

 private:
  std::filesystem::path source_;
  std::filesystem::path binary_;
};

// Names a test by its parameter, a compiler.
inline const auto kNameOfCompiler = [](const auto& info) {
  return info.param == kGcc ? "Gcc" : "Clang";
};

}  // namespace vt::test
