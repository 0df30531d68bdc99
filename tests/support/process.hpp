#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/scratch.hpp"

namespace vt::test {

struct Finished {
  int status = 0;  // The exit code, or 128 plus the signal that ended the program.
  std::string out;
  std::string err;
};

// A child program, found on PATH and started with no shell. It is killed, with its process group,
// when this object goes; it also dies with the thread that started it, so none is left behind.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command,
                   const std::filesystem::path& directory = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void signal(int number) const;
  bool running();
  Finished wait();

  // What the program has written so far.
  std::string out() const;
  std::string err() const;

 private:
  void reap(int options);

  Scratch logs_;
  pid_t pid_ = -1;
  std::optional<int> status_;
};

// Runs a program to its end.
Finished run(const std::vector<std::string>& command, const std::filesystem::path& directory = {});

}  // namespace vt::test
