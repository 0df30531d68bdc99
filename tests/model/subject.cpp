// The one unit that is instrumented. It includes core's sources by search path, so that a patched
// copy can stand in for any of them. The linker drops what the checker does not call.
#include "subject.hpp"

#include <array>
#include <optional>

// NOLINTBEGIN(bugprone-suspicious-include)
#include <caller.cpp>
#include <permit_queue.cpp>
// NOLINTEND(bugprone-suspicious-include)

// These callers enter no woven function.
void vt::detail::free_holds(Caller& /*caller*/) noexcept {}

namespace vt::model::subject {
namespace {

struct World {
  explicit World(int limit) : queue(limit) {}

  detail::PermitQueue queue;
  std::array<detail::ThreadCaller, kCallers> callers;
  int guarded_data = 0;
};

std::optional<World> world;

}  // namespace

void reset(int limit, std::uint64_t earlier_calls) {
  world.emplace(limit);
  world->queue.word += earlier_calls << 32;
}

Outcome arrive(int caller, int max_waiting) {
  detail::PermitQueue& queue = world->queue;
  const bool direct = woven::is_direct(queue);
  if (direct ? woven::claim(queue) : queue.try_take()) {
    return Outcome::kGranted;
  }
  return queue.join(world->callers[caller], direct, max_waiting);
}

Outcome sleep(int caller, bool may_time_out) {
  const detail::Deadline deadline = may_time_out ? detail::Deadline() : detail::kNever;
  return world->queue.await(world->callers[caller], deadline, nullptr);
}

bool try_take() {
  return world->queue.try_take();
}

void release() {
  woven::release(world->queue);
}

void resize(int limit) {
  world->queue.resize(limit);
}

Counts counts() {
  const auto counts = world->queue.counts();
  return {counts.in_use, counts.waiting, counts.admitted};
}

bool end_wait(int caller, Outcome why) {
  const bool ended = world->queue.withdraw(world->callers[caller], why);
  if (ended) {
    world->callers[caller].wake();
  }
  return ended;
}

bool collect_wake_up(int caller) {
  return world->callers[caller].park(detail::Deadline());
}

void write_guarded_data() {
  ++world->guarded_data;
}

const Outcome& outcome_of(int caller) {
  return world->callers[caller].outcome;
}

std::span<const std::byte> memory() {
  return std::as_bytes(std::span(&world, 1));
}

}  // namespace vt::model::subject
