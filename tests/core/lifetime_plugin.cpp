// A library that makes one limited call as it is loaded, and one as it is unloaded.
#include <vt/woven.hpp>

namespace {

void call() {
  static vt::woven::Site site{"plugin", 1, vt::woven::kNoWait, "call"};
  const vt::woven::Guard guard(site, vt::woven::OnRejection::kThrow);
}

const struct CallsAtBothEnds {
  CallsAtBothEnds() { call(); }
  ~CallsAtBothEnds() { call(); }
} kCalls;

}  // namespace
