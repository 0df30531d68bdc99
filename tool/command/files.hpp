// Whole files. Failures throw std::system_error, naming the path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace vt::command {

std::string read_file(const std::filesystem::path& path);

// A reader sees the old text or the new, never a part, even if this process is killed.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace vt::command
