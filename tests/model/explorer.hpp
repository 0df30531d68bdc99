// Runs a few threads in every order.
//
//     subject.cpp, built with -fsanitize=thread -> hooks.cpp -> Explorer -> HappensBefore
//
// The compiler turns each memory access of the real sources into a call, and hooks.cpp answers
// those calls in place of ThreadSanitizer. The threads are fibers. Before each atomic operation the
// explorer chooses who goes next, and it repeats the run, depth first, until every choice has been
// tried. Only the number of preemptions is bounded: a switch from a thread that sleeps or ends is
// free. Runs are sequentially consistent; weaker orders are judged by HappensBefore.
#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "happens_before.hpp"

namespace vt::model {

class Explorer {
 public:
  enum class Access { kLoad, kStore, kUpdate };

  // Threads share `memory`; accesses elsewhere are ignored.
  Explorer(std::string name, std::span<const std::byte> memory, int preemptions);

  // Runs body(0) to body(threads - 1) to their ends, in the current schedule.
  void run(int threads, const std::function<void(int)>& body);

  // Moves on to the next schedule. Returns false when there is none.
  bool next_schedule();

  // Fails, with the steps of the current run, unless `holds`.
  void require(bool holds, const char* problem) const;

  // The explorer whose thread is running, if any.
  static Explorer* running() { return current; }

  // ---- For the running thread.

  int active_thread() const { return active_; }

  // Lets any thread go next.
  void offer_switch();

  void before_atomic(const void* address, Access access, const void* code);
  void after_atomic(const void* address, Access access, std::memory_order order, long long value);
  void on_plain_access(const void* address, std::size_t size, bool is_write);

  // Returns false if the thread timed out.
  bool sleep_on(const void* address, bool may_time_out);
  void wake_one(const void* address);

 private:
  struct Thread {
    boost::context::fiber fiber;
    bool finished = false;
    const void* asleep_on = nullptr;
    bool may_time_out = false;
    const void* last_load =
        nullptr;  // The code of its latest atomic operation, if that was a load.
  };

  struct Choice {
    int taken;
    int options;
  };

  struct Step {
    int thread;
    const char* what;
    std::size_t offset;
    long long value;
  };

  std::optional<std::size_t> offset_of(const void* address) const;
  bool can_run(int thread) const;
  int choose(int options);
  int choose_thread();

  static inline Explorer* current = nullptr;

  std::string name_;
  std::span<const std::byte> memory_;
  int max_preemptions_;
  HappensBefore order_;
  boost::context::pooled_fixedsize_stack stacks_;
  std::vector<Choice> schedule_;

  // The current run.
  std::vector<Thread> threads_;
  std::vector<Step> steps_;
  boost::context::fiber main_;
  std::size_t choices_made_ = 0;
  int preemptions_ = 0;
  int active_ = 0;
};

}  // namespace vt::model
