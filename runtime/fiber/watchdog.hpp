#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>
#include <vt/detail/deadline.hpp>

#include "counter.hpp"

namespace vt::detail {

class Crew;

// A thread that logs what the carriers cannot: a fiber that will not let go, and starts that are
// held back for want of a stack. It sleeps for as long as every carrier does.
class Watchdog {
 public:
  Watchdog(const Crew& crew, std::chrono::milliseconds stall_threshold)
      : crew_(crew), threshold_(stall_threshold) {}

  void start();
  void stop() noexcept;

  // A carrier calls this when it wakes.
  void rouse() noexcept {
    if (state_.load() == kDormant) {
      leave_dormancy();
    }
  }

  // `error` is the errno with which a stack was refused.
  void report_held_back(int error) noexcept { stack_error_ = error; }

  std::uint64_t stalls() const { return stalls_.get(); }

 private:
  static constexpr int kWatching = 0;
  static constexpr int kDormant = 1;
  static constexpr int kStopping = 2;

  // The turn that a carrier was last seen on.
  struct Sighting {
    std::uint64_t turn = 0;
    Deadline since{};
    bool reported = false;
  };

  void run();
  bool inspect(Deadline now);
  void warn_of_held_back(Deadline now);
  void lie_dormant();
  void leave_dormancy() noexcept;

  const Crew& crew_;
  const std::chrono::milliseconds threshold_;
  std::atomic<int> state_{kWatching};
  std::atomic<int> stack_error_{0};
  Counter stalls_;
  std::vector<Sighting> sightings_;
  Deadline next_stack_warning_{};
  std::thread thread_;
};

}  // namespace vt::detail
