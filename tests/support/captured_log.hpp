#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>
#include <vt/log.hpp>

namespace vt::test {

// Collects the runtime's log while it lives.
class CapturedLog {
 public:
  CapturedLog() {
    set_log_sink([state = state_](LogLevel, std::string_view message) {
      const std::lock_guard lock(state->mutex);
      state->lines.emplace_back(message);
    });
  }
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;
  ~CapturedLog() { set_log_sink(nullptr); }

  std::vector<std::string> lines() const {
    const std::lock_guard lock(state_->mutex);
    return state_->lines;
  }

  bool mentions(std::string_view text) const {
    for (const std::string& line : lines()) {
      if (line.find(text) != std::string::npos) {
        return true;
      }
    }
    return false;
  }

 private:
  struct State {
    std::mutex mutex;
    std::vector<std::string> lines;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace vt::test
