#include <boost/fiber/fiber.hpp>
#include <boost/fiber/operations.hpp>
#include <vt/boost_fiber.hpp>

#include "stackful.hpp"

namespace vt::bench {
namespace {

double time_out_together(int waiters) {
  constexpr std::chrono::milliseconds kTimeout(1);
  Limited limited(1, woven::timeout(kTimeout));
  const Permit held = limited.resource().acquire();
  std::vector<boost::fibers::fiber> fibers;
  fibers.reserve(waiters);
  for (int index = 0; index < waiters; ++index) {
    fibers.emplace_back([&] {
      const woven::Guard guard(limited.site(), woven::OnRejection::kReport);
      require(guard.rejected());
    });
  }
  return nanoseconds_each(waiters, [&] {
    for (boost::fibers::fiber& fiber : fibers) {
      fiber.join();
    }
  });
}

}  // namespace
}  // namespace vt::bench

int main() {
  using namespace vt::bench;
  report("Boost.Fiber: uncontended", "ns", uncontended_call);
  for (const int waiters : {1'000, 10'000}) {
    report(with("Boost.Fiber: contended", waiters), "ns", [waiters] {
      return contended_call<boost::fibers::fiber>(waiters, kContendedCalls,
                                                  boost::this_fiber::yield);
    });
    report(with("Boost.Fiber: start, wait and time out", waiters), "ns",
           [waiters] { return time_out_together(waiters); });
  }
}
