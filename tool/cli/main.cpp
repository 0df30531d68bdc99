// vtlimit: runs `weave` itself, and hands every other subcommand to vtlimit-clang.

#include <cstdio>
#include <exception>
#include <filesystem>

#include "command/process.hpp"

int main(int argc, char** argv) {
  try {
    const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    vt::command::Words words(argv, argv + argc);
    if (argc == 2 && words[1] == "--version") {
      std::puts("vtlimit " VTLIMIT_VERSION);
      return 0;
    }
    words[0] = (bin / VTLIMIT_PATH_TO_CLANG).lexically_normal();
    vt::command::become(words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "vtlimit: error: %s\n", error.what());
    return 2;
  }
}
