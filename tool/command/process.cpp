#include "command/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "command/files.hpp"

namespace vt::command {
namespace {

[[noreturn]] void cannot_run(const Words& command, int error) {
  throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
}

std::vector<char*> to_argv(const Words& command) {
  std::vector<char*> argv;
  for (const std::string& word : command) {
    argv.push_back(const_cast<char*>(word.c_str()));
  }
  argv.push_back(nullptr);
  return argv;
}

struct SpawnActions {
  SpawnActions() { posix_spawn_file_actions_init(&actions); }
  SpawnActions(const SpawnActions&) = delete;
  ~SpawnActions() { posix_spawn_file_actions_destroy(&actions); }

  posix_spawn_file_actions_t actions;
};

// Takes a child's output. Unlike a pipe, it never fills up.
struct MemoryFile {
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor); }

  std::string text() const { return read_file("/proc/self/fd/" + std::to_string(descriptor)); }

  int descriptor = memfd_create("vtlimit", MFD_CLOEXEC);
};

int spawn_and_wait(const Words& command, const posix_spawn_file_actions_t* actions) {
  const std::vector<char*> argv = to_argv(command);
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, argv[0], actions, nullptr, argv.data(), environ)) {
    cannot_run(command, error);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) {
      cannot_run(command, errno);
    }
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

int run(const Words& command) {
  return spawn_and_wait(command, nullptr);
}

Captured capture(const Words& command, const std::string& directory) {
  const MemoryFile out;
  const MemoryFile err;
  if (out.descriptor < 0 || err.descriptor < 0) {
    cannot_run(command, errno);
  }
  SpawnActions spawn;
  posix_spawn_file_actions_adddup2(&spawn.actions, out.descriptor, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&spawn.actions, err.descriptor, STDERR_FILENO);
  if (!directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&spawn.actions, directory.c_str());
  }
  const int status = spawn_and_wait(command, &spawn.actions);
  return {status, out.text(), err.text()};
}

void become(const Words& command) {
  const std::vector<char*> argv = to_argv(command);
  execvp(argv[0], argv.data());
  cannot_run(command, errno);
}

}  // namespace vt::command
