#include "fiber.hpp"

#include <utility>
#include <vt/fiber/scoped_value.hpp>

#include "carrier.hpp"
#include "crew.hpp"
#include "escaped.hpp"
#include "group_state.hpp"

namespace vt::detail {

constinit thread_local Fiber* current_fiber = nullptr;

namespace {

[[gnu::noinline]] void report_escape(Fiber& fiber) {
  log_escaped(describe_fiber(fiber.task.origin), std::current_exception());
  fiber.carrier.crew().record_escaped(std::current_exception());
}

}  // namespace

void Fiber::run_task() noexcept {
  if (task.group != nullptr) {
    run_in_group(*task.group, task, *this);
  } else {
    try {
      task.finish(true);
    } catch (...) {
      report_escape(*this);
    }
  }
  if (task.binding != nullptr) {
    drop_binding(std::exchange(task.binding, nullptr));
  }
  if (locals != nullptr) {
    clear_locals();
  }
}

std::string describe_fiber(Origin origin) {
  return std::string("the fiber spawned at ") + origin.file + ":" + std::to_string(origin.line);
}

}  // namespace vt::detail
