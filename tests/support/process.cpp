#include "support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

namespace vt::test {

Process::Process(const std::vector<std::string>& command, const std::filesystem::path& directory) {
  const std::filesystem::path out = logs_.write("out", "");
  const std::filesystem::path err = logs_.write("err", "");
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& argument : command) {
    arguments.push_back(const_cast<char*>(argument.c_str()));
  }
  arguments.push_back(nullptr);

  pid_ = fork();
  if (pid_ < 0) {
    throw std::system_error(errno, std::generic_category(), "fork");
  }
  if (pid_ > 0) {
    return;
  }
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(open(out.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
  if (directory.empty() || chdir(directory.c_str()) == 0) {
    execvp(arguments[0], arguments.data());
  }
  perror(arguments[0]);
  _exit(127);
}

Process::~Process() {
  if (!status_) {
    kill(-pid_, SIGKILL);
    kill(pid_, SIGKILL);
    reap(0);
  }
}

void Process::signal(int number) const {
  kill(pid_, number);
}

void Process::reap(int options) {
  int status = 0;
  if (!status_ && TEMP_FAILURE_RETRY(waitpid(pid_, &status, options)) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
}

bool Process::running() {
  reap(WNOHANG);
  return !status_;
}

Finished Process::wait() {
  reap(0);
  return {status_.value(), out(), err()};
}

std::string Process::out() const {
  return read_file(logs_ / "out");
}

std::string Process::err() const {
  return read_file(logs_ / "err");
}

Finished run(const std::vector<std::string>& command, const std::filesystem::path& directory) {
  return Process(command, directory).wait();
}

}  // namespace vt::test
