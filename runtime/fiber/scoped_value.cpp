#include <vt/detail/tsan.hpp>
#include <vt/fiber/scoped_value.hpp>

#include "fiber.hpp"

namespace vt::detail {

Binding*& current_binding() {
  constinit static CallerLocal<Binding*> elsewhere;
  Fiber* fiber = current_fiber;
  return fiber != nullptr ? fiber->task.binding : elsewhere.get();
}

void drop_binding(Binding* binding) noexcept {
  while (binding != nullptr) {
    tsan::release(binding);
    if (binding->references.fetch_sub(1, std::memory_order_acq_rel) != 1) {
      return;
    }
    tsan::acquire(binding);
    delete std::exchange(binding, binding->outer);
  }
}

}  // namespace vt::detail
