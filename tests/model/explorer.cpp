#include "explorer.hpp"

#include <algorithm>
#include <utility>

#include "checks.hpp"

namespace vt::model {
namespace {

constexpr int kNobody = -1;
constexpr std::size_t kMostSteps = 100'000;

}  // namespace

Explorer::Explorer(std::string name, std::span<const std::byte> memory, int preemptions)
    : name_(std::move(name)),
      memory_(memory),
      max_preemptions_(preemptions),
      order_(memory.size()) {}

void Explorer::run(int threads, const std::function<void(int)>& body) {
  order_.join_all();
  steps_.clear();
  choices_made_ = 0;
  preemptions_ = 0;
  threads_.clear();
  for (int index = 0; index < threads; ++index) {
    const auto start = [this, &body, index](boost::context::fiber&& main) {
      main_ = std::move(main);
      body(index);
      threads_[index].finished = true;
      active_ = choose_thread();
      return std::move(main_);
    };
    threads_.push_back({.fiber = {std::allocator_arg, stacks_, start}});
  }

  current = this;
  active_ = kNobody;
  active_ = choose_thread();
  while (active_ != kNobody) {
    boost::context::fiber& fiber = threads_[active_].fiber;
    fiber = std::move(fiber).resume();
  }
  current = nullptr;
  require(std::ranges::all_of(threads_, &Thread::finished), "lost wake-up: every thread sleeps");
}

bool Explorer::next_schedule() {
  while (!schedule_.empty() && ++schedule_.back().taken == schedule_.back().options) {
    schedule_.pop_back();
  }
  return !schedule_.empty();
}

int Explorer::choose(int options) {
  if (options == 1) {
    return 0;
  }
  if (choices_made_ == schedule_.size()) {
    schedule_.push_back({0, options});
  }
  const Choice choice = schedule_[choices_made_++];
  require(choice.options == options, "the run is not deterministic");
  return choice.taken;
}

// A thread that is chosen while it sleeps has timed out.
bool Explorer::can_run(int thread) const {
  const Thread& state = threads_[thread];
  return !state.finished && (state.asleep_on == nullptr || state.may_time_out);
}

int Explorer::choose_thread() {
  const bool preempts =
      active_ != kNobody && can_run(active_) && threads_[active_].asleep_on == nullptr;
  if (preempts && preemptions_ == max_preemptions_) {
    return active_;
  }
  std::array<int, kMaxThreads> candidates{};
  int count = 0;
  for (int thread = 0; thread < static_cast<int>(threads_.size()); ++thread) {
    if (can_run(thread)) {
      candidates.at(count++) = thread;
    }
  }
  const int chosen = count == 0 ? kNobody : candidates[choose(count)];
  preemptions_ += preempts && chosen != active_ ? 1 : 0;
  return chosen;
}

void Explorer::offer_switch() {
  if (const int next = choose_thread(); std::exchange(active_, next) != next) {
    main_ = std::move(main_).resume();
  }
}

// A spin is one step: a change half way through it looks like a change just before it.
void Explorer::before_atomic(const void* address, Access access, const void* code) {
  const void* load = access == Access::kLoad ? code : nullptr;
  const bool spins = std::exchange(threads_[active_].last_load, load) == code;
  if (!spins && offset_of(address)) {
    offer_switch();
  }
}

void Explorer::after_atomic(const void* address, Access access, std::memory_order order,
                            long long value) {
  const auto offset = offset_of(address);
  if (!offset) {
    return;
  }
  if (access == Access::kLoad) {
    order_.atomic_load(active_, *offset, order);
  } else if (access == Access::kStore) {
    order_.atomic_store(active_, *offset, order);
  } else {
    order_.atomic_update(active_, *offset, order);
  }
  steps_.push_back({active_, access == Access::kLoad ? "reads" : "writes", *offset, value});
  require(steps_.size() < kMostSteps, "a thread spins for ever");
}

void Explorer::on_plain_access(const void* address, std::size_t size, bool is_write) {
  const auto offset = offset_of(address);
  if (offset &&
      !(is_write ? order_.write(active_, *offset, size) : order_.read(active_, *offset, size))) {
    steps_.push_back({active_, "races on a field of size", *offset, static_cast<long long>(size)});
    require(false, "data race");
  }
}

bool Explorer::sleep_on(const void* address, bool may_time_out) {
  Thread& self = threads_[active_];
  self.asleep_on = address;
  self.may_time_out = may_time_out;
  steps_.push_back({active_, "sleeps, timed:", *offset_of(address), may_time_out ? 1 : 0});
  offer_switch();
  return std::exchange(self.asleep_on, nullptr) == nullptr;
}

void Explorer::wake_one(const void* address) {
  const auto sleepers = std::ranges::count(threads_, address, &Thread::asleep_on);
  int to_pass = sleepers == 0 ? 0 : choose(static_cast<int>(sleepers));
  for (Thread& thread : threads_) {
    if (thread.asleep_on == address && to_pass-- == 0) {
      thread.asleep_on = nullptr;
    }
  }
}

std::optional<std::size_t> Explorer::offset_of(const void* address) const {
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(memory_.data());
  return offset < memory_.size() ? std::optional(offset) : std::nullopt;
}

void Explorer::require(bool holds, const char* problem) const {
  if (holds) {
    return;
  }
  std::string history = "in \"" + name_ + "\", after:";
  std::string previous;
  for (const Step& step : steps_) {
    const std::string line = "\n  thread " + std::to_string(step.thread) + ", at byte " +
                             std::to_string(step.offset) + ", " + step.what + " " +
                             std::to_string(step.value);
    if (std::exchange(previous, line) != line) {
      history += line;
    }
  }
  fail(problem, history);
}

}  // namespace vt::model
