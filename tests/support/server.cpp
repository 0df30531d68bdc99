#include "support/server.hpp"

#include <stdexcept>

#include "support/eventually.hpp"

namespace vt::test {

void await_message(Process& server, std::string_view message) {
  const auto log = [&] { return server.out() + server.err(); };
  const auto printed = [&] { return log().find(message) != std::string::npos; };
  if (!eventually([&] { return printed() || !server.running(); }) || !printed()) {
    throw std::runtime_error("the server did not start: " + log());
  }
}

std::string output_of(const std::vector<std::string>& command) {
  Finished finished = run(command);
  if (finished.status != 0) {
    throw std::runtime_error(command.front() + " failed: " + finished.out + finished.err);
  }
  if (finished.out.ends_with('\n')) {
    finished.out.pop_back();
  }
  return finished.out;
}

}  // namespace vt::test
