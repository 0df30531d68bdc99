#pragma once

#include <filesystem>

#include "command/process.hpp"

namespace vt::command {

// Replaces each @FILE by the words in it. Paths are relative to `directory`.
Words expand_response_files(const Words& words, const std::filesystem::path& directory);

}  // namespace vt::command
