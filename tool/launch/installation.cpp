#include "launch/installation.hpp"

#include <cstring>
#include <stdexcept>

namespace vt::launch {

bool Installation::run_step(command::Words arguments, const std::string& subject) const {
  constexpr int kSignalled = 128;
  arguments.insert(arguments.begin(), clang);
  const int status = command::run(arguments);
  if (status > kSignalled) {
    throw std::runtime_error("`vtlimit-clang " + arguments[1] + "` died while it read " + subject +
                             ": " + strsignal(status - kSignalled));
  }
  return status == 0;
}

}  // namespace vt::launch
