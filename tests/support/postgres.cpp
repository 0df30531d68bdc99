#include "support/postgres.hpp"

#include <unistd.h>

#include <csignal>
#include <utility>
#include <vector>

#include "support/server.hpp"

namespace vt::test {
namespace {

// PostgreSQL refuses to run as root. A change of user clears the parent-death signal.
std::vector<std::string> unprivileged(std::vector<std::string> command) {
  if (geteuid() == 0) {
    command.insert(command.begin(), {"setpriv", "--reuid=nobody", "--regid=nogroup",
                                     "--clear-groups", "--pdeathsig=KILL"});
  }
  return command;
}

// Debian keeps the server's programs off PATH, in a folder for each version.
std::filesystem::path programs() {
  return std::filesystem::directory_iterator("/usr/lib/postgresql")->path() / "bin";
}

}  // namespace

Postgres::Postgres() {
  if (geteuid() == 0) {
    output_of({"chown", "nobody", folder_.path()});
  }
  const std::string data = folder_ / "data";
  output_of(unprivileged({programs() / "initdb", "--no-sync", "--no-locale", "--auth=trust",
                          "--username=test", data}));
  process_.emplace(unprivileged({programs() / "postgres", "-D", data, "-F", "-h", "127.0.0.1", "-p",
                                 std::to_string(port_), "-k", "", "-N", "300"}),
                   folder_.path());
  await_message(*process_, "ready to accept connections");
}

// A server that is killed leaves its shared memory behind.
Postgres::~Postgres() {
  process_->signal(SIGQUIT);
  process_->wait();
}

std::string Postgres::url() const {
  return "postgresql://test@127.0.0.1:" + std::to_string(port_) + "/postgres?sslmode=disable";
}

}  // namespace vt::test
