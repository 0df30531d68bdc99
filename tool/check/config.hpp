// vtlimit.toml, on top of the built-in catalogue.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/finding.hpp"
#include "model/catalogue.hpp"

namespace vt::check {

struct Config {
  // `pattern` is a file or folder, relative to `folder`, in which * stands for any text.
  void exclude(const std::filesystem::path& folder, const std::string& pattern);
  bool is_excluded(const std::string& file) const;

  model::Catalogue catalogue;
  std::vector<std::string> excludes;
  std::map<const Rule*, Level> levels;
  std::vector<Note> own_patterns;  // The downstream names that the user gave, and where.
};

Config default_config();

// `path` names the text in errors, and anchors its relative paths; it is not opened.
// Throws std::runtime_error with the line, column and key of the first fault.
Config parse_config(std::string_view text, const std::filesystem::path& path);

}  // namespace vt::check
