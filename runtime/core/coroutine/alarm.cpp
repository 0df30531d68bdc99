// Entries are allocated and freed outside the lock, since an allocator may park a fiber.
#include "alarm.hpp"

#include <utility>
#include <vt/detail/immortal.hpp>

#include "background_thread.hpp"

namespace vt::detail {

Alarm::Schedule& Alarm::schedule() {
  return immortal<Schedule>();
}

void Alarm::set_alarm(Deadline deadline) {
  using Thread = BackgroundThread<ring_forever>;
  Schedule& all = schedule();
  Thread::start("vt-timeouts");
  Schedule staging;
  auto node = staging.extract(staging.emplace(deadline, this));

  auto lock = Thread::lock();
  entry_ = all.insert(all.end(), std::move(node));
  Thread::wake_by(std::move(lock), deadline);
}

bool Alarm::clear_alarm() noexcept {
  Schedule::node_type node;
  const auto lock = BackgroundThread<ring_forever>::lock();
  if (entry_ == Schedule::iterator()) {
    return false;
  }
  node = schedule().extract(std::exchange(entry_, {}));
  return true;
}

void Alarm::ring_forever() {
  using Thread = BackgroundThread<ring_forever>;
  Schedule& all = schedule();
  while (true) {
    const Deadline now = Clock::now();
    auto lock = Thread::lock();
    const Deadline next = all.empty() ? kNever : all.begin()->first;
    if (next > now) {
      Thread::sleep_until(std::move(lock), next);
      continue;
    }
    const auto node = all.extract(all.begin());
    node.mapped()->entry_ = {};
    lock.unlock();
    node.mapped()->ring();
  }
}

}  // namespace vt::detail
