#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>
#include <vt/observer.hpp>

namespace vt::test {

// Writes down each event, and then runs `hook` with its kind.
class Recorder final : public Observer {
 public:
  struct Entry {
    std::string kind;  // "wait", "admit", "release", or the reason of a rejection.
    std::string resource;
    std::string function;
    std::chrono::nanoseconds waited;
  };

  using Hook = std::function<void(const std::string& kind)>;

  explicit Recorder(Hook hook = {}) : hook_(std::move(hook)) {}

  void on_wait(const Event& event) override { record("wait", event); }
  void on_admit(const Event& event) override { record("admit", event); }
  void on_reject(const Event& event, Reason reason) override { record(to_string(reason), event); }
  void on_release(const Event& event) override { record("release", event); }

  std::vector<Entry> entries() const {
    const std::lock_guard lock(mutex_);
    return entries_;
  }

  // The kinds so far, as in "wait admit release".
  std::string story() const {
    std::string story;
    for (const Entry& entry : entries()) {
      story += (story.empty() ? "" : " ") + entry.kind;
    }
    return story;
  }

 private:
  void record(const std::string& kind, const Event& event) {
    {
      const std::lock_guard lock(mutex_);
      entries_.push_back(
          {kind, std::string(event.resource), std::string(event.function), event.waited});
    }
    if (hook_) {
      hook_(kind);
    }
  }

  Hook hook_;
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace vt::test
