// Findings that a codebase has accepted for now. An entry has no line number, so it survives edits.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "check/finding.hpp"

namespace vt::check {

struct BaselineEntry {
  std::string rule;
  std::string file;  // Relative to the baseline's folder.
  std::string function;
  std::string subject;
  std::string code;  // The source line. It only tells apart entries that are otherwise alike.
  unsigned line_in_baseline = 1;
};

struct Baseline {
  std::filesystem::path path;  // Absolute.
  std::vector<BaselineEntry> entries;
};

// `path` is not opened. Throws std::runtime_error with the place and cause of the first fault.
Baseline parse_baseline(std::string_view text, const std::filesystem::path& path);

// The text of a baseline, to be kept at `path`, that accepts these findings.
std::string format_baseline(const Findings& findings, const std::filesystem::path& path);

// Each entry removes one finding. Returns the entries that had none to remove.
std::vector<BaselineEntry> apply_baseline(const Baseline& baseline, Findings& findings);

Finding stale_entry(const Baseline& baseline, const BaselineEntry& entry);

}  // namespace vt::check
