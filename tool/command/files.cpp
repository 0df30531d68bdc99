#include "command/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

namespace vt::command {

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  }
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  const std::string partial = path.string() + ".part" + std::to_string(getpid());
  std::ofstream file(partial, std::ios::binary);
  file << text;
  file.close();
  if (!file) {
    const int error = errno;
    unlink(partial.c_str());
    throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
  }
  std::filesystem::rename(partial, path);
}

}  // namespace vt::command
