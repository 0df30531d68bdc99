// The rules. Each is one file of rules/, and one page of docs/rules/.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/finding.hpp"
#include "check/paths.hpp"
#include "check/program.hpp"

namespace vt::check {

void find_unlimited_calls(const Program& program, Findings& findings);
void find_conflicting_limits(const Program& program, Findings& findings);
void find_unwoven_functions(const Program& program, Findings& findings);
void find_deadlock_risks(const Program& program, Findings& findings);
void find_blocked_event_loops(const Program& program, Findings& findings);
void find_endless_waits(const Program& program, Findings& findings);
void find_unlimited_overrides(const Program& program, Findings& findings);
void find_stale_waivers(const Program& program, Findings& findings);

// invalid-settings, and unknown-resource if there is a program.
void check_settings(std::string_view text, const std::filesystem::path& path,
                    const Program* program, Findings& findings);

// The downstream functions that do not limit themselves, by the resource that they need.
std::map<std::string, std::vector<NodeIndex>> downstreams_by_resource(const Program& program);

// The paths that reach `downstreams` without a permit of `resource`, or without any if it is empty.
Paths uncovered_paths(const Program& program, const std::string& resource,
                      const std::vector<NodeIndex>& downstreams, bool obeys_waivers);

}  // namespace vt::check
