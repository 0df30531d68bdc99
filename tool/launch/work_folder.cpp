#include "launch/work_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "command/files.hpp"

namespace vt::launch {

namespace fs = std::filesystem;

WorkFolder::WorkFolder(const command::CompileCommand& command)
    : path_(output_file_of(command)), is_temporary_(path_.empty()) {
  if (!is_temporary_) {
    path_ += kFolderSuffix;
  }
}

WorkFolder::~WorkFolder() {
  if (std::error_code ignored; is_temporary_ && !path_.empty()) {
    fs::remove_all(path_, ignored);
  }
}

const fs::path& WorkFolder::path() {
  if (path_.empty()) {
    std::string name = fs::temp_directory_path() / "vtlimit-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot create " + name);
    }
    path_ = name;
  }
  return path_;
}

std::string output_file_of(const command::CompileCommand& command) {
  const std::vector<std::string> outputs = command.values(command::Role::kOutput);
  return outputs.empty() || outputs.back() == "-" || fs::is_other(outputs.back()) ? ""
                                                                                  : outputs.back();
}

std::string save(const fs::path& path, std::string_view text) {
  if (!fs::exists(path) || command::read_file(path) != text) {
    if (std::error_code error; !fs::create_directories(path.parent_path(), error) && error) {
      throw std::system_error(error, "cannot create " + path.parent_path().string());
    }
    command::write_file(path, text);
  }
  return path;
}

}  // namespace vt::launch
