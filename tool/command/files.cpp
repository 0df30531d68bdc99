#include "command/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

namespace vt::command {

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  }
  // One read takes a regular file. The rest is for a pipe, or a file that has grown.
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  std::string text(no_size ? 0 : size, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (file.peek() != std::ifstream::traits_type::eof()) {
    std::ostringstream rest;
    rest << file.rdbuf();
    text += rest.view();
  }
  return text;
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
