#pragma once

#include <algorithm>
#include <cstddef>

#include "fiber.hpp"

namespace vt::detail {

// One carrier's fibers that have no task. The last in is the first out, so its stack is still in
// the cache. After a burst, those that go unused give their memory back.
class FiberPool {
 public:
  FiberPool(Carrier& carrier, std::size_t stack_size, Switcher::Entry entry)
      : carrier_(carrier), entry_(entry), stacks_(stack_size) {}
  FiberPool(const FiberPool&) = delete;
  FiberPool& operator=(const FiberPool&) = delete;
  ~FiberPool();

  bool empty() const noexcept { return top_ == nullptr; }

  // Null, with errno set, if there is no room for another stack.
  Fiber* take() noexcept {
    Fiber* fiber = top_;
    if (fiber == nullptr) [[unlikely]] {
      return create();
    }
    top_ = fiber->links.next;
    unused_ = std::min(unused_, --size_);
    return fiber;
  }

  void put(Fiber& fiber) noexcept {
    fiber.links.next = top_;
    top_ = &fiber;
    ++size_;
  }

  // Frees a few fibers that have long been unused, and never the top one, which may be running.
  // Returns when to call it again.
  Deadline trim(Deadline now) noexcept;

 private:
  Fiber* create() noexcept;
  static Stack destroy(Fiber& fiber) noexcept;

  Carrier& carrier_;
  Switcher::Entry entry_;
  Stacks stacks_;
  Fiber* top_ = nullptr;
  std::size_t size_ = 0;
  std::size_t created_ = 0;
  std::size_t unused_ = 0;  // The least that size_ has been in this period.
  Deadline period_end_{};
};

}  // namespace vt::detail
