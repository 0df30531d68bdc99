#pragma once

#include <filesystem>

namespace vt::launch {

struct Installation {
  std::filesystem::path launcher;
  std::filesystem::path clang;    // vtlimit-clang
  std::filesystem::path headers;  // The folder that holds vt/woven.hpp.
};

}  // namespace vt::launch
