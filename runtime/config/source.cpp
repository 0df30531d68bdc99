#include "source.hpp"

#include <condition_variable>
#include <mutex>
#include <stdexcept>

namespace vt::config {

void require(bool holds, std::string_view what) {
  if (!holds) {
    throw std::invalid_argument("vt::watch_config: " + std::string(what));
  }
}

bool pause_for(std::chrono::nanoseconds duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace vt::config
