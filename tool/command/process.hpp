// Runs programs, found on PATH and with no shell. Throws std::system_error if one cannot start.
#pragma once

#include <string>
#include <vector>

namespace vt::command {

using Words = std::vector<std::string>;

struct Captured {
  int status = 0;  // The exit code, or 128 plus the signal that ended the program.
  std::string out;
  std::string err;
};

// Runs a program on our own standard streams. Returns its status.
int run(const Words& command);

// Runs a program in `directory`, or the current one, and keeps what it prints.
Captured capture(const Words& command, const std::string& directory = {});

// Replaces this process.
[[noreturn]] void become(const Words& command);

}  // namespace vt::command
