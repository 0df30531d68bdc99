// Summaries of units, kept between runs.
//
// One is used only if nothing that made it has changed: this program, the catalogue, the arguments
// that Clang gets, the content of each file that was read, and the absence of each that was sought.
// Timestamps play no part.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "command/compile_command.hpp"
#include "model/catalogue.hpp"
#include "model/summary.hpp"

namespace vt::check {

// Safe to use from several threads.
class Cache {
 public:
  Cache(std::filesystem::path folder, const model::Catalogue& catalogue);

  std::optional<model::Summary> load(const command::CompileCommand& command);

  // Throws std::system_error if it cannot be written.
  void save(const command::CompileCommand& command, model::Summary& summary) const;

 private:
  std::filesystem::path path_for(const command::CompileCommand& command) const;
  std::string key_for(const command::CompileCommand& command) const;
  std::uint64_t state_of(const std::string& path);

  std::filesystem::path folder_;
  std::string maker_;  // Identifies this program and its catalogue.
  std::mutex mutex_;
  std::unordered_map<std::string, std::uint64_t> states_;  // Guarded by mutex_.
};

}  // namespace vt::check
