#include <gtest/gtest.h>
#include <ucontext.h>

#include <array>
#include <cstdlib>
#include <functional>
#include <thread>
#include <vt/vt.hpp>

#include "support/captured_log.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

bool is_admitted(Limited& limited) {
  try {
    return limited([] { return true; });
  } catch (const Rejected&) {
    return false;
  }
}

// A fiber that the runtime knows nothing of. Its stack is wherever this object is.
class ForeignFiber {
 public:
  explicit ForeignFiber(std::function<void(ForeignFiber&)> body) : body_(std::move(body)) {
    getcontext(&inside_);
    inside_.uc_stack.ss_sp = stack_.data();
    inside_.uc_stack.ss_size = stack_.size();
    inside_.uc_link = &outside_;
    makecontext(&inside_, [] { starting->body_(*starting); }, 0);
  }

  void resume() {
    starting = this;
    swapcontext(&outside_, &inside_);
  }

  void suspend() { swapcontext(&inside_, &outside_); }

 private:
  static inline ForeignFiber* starting = nullptr;

  std::function<void(ForeignFiber&)> body_;
  ucontext_t inside_{};
  ucontext_t outside_{};
  std::array<char, 1 << 17> stack_{};
};

class Reentrancy : public testing::Test {
 protected:
  CapturedLog log;
  Limited one{1, woven::kNoWait};
  Limited other{1, woven::kNoWait};
};

TEST_F(Reentrancy, NestedCallsAtLimitOneTakeOnePermit) {
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(one([&] { return other([&] { return is_admitted(one) && is_admitted(other); }); }));
  }
  EXPECT_EQ(one.stats().admitted, 3U);
  EXPECT_EQ(one.stats().in_use, 0);
  EXPECT_EQ(other.stats().in_use, 0);
}

TEST_F(Reentrancy, DeepRecursionRunsUnderOnePermit) {
  const std::function<int(int)> descend = [&](int depth) {
    return one([&] { return depth == 0 ? one.stats().in_use : descend(depth - 1); });
  };
  EXPECT_EQ(descend(10'000), 1);
  EXPECT_EQ(one.stats().admitted, 1U);
}

TEST_F(Reentrancy, AFunctionThatRealignsItsStackIsFound) {
  one([] {});
  EXPECT_TRUE(one([&] {
    alignas(128) volatile char aligned[128] = {};
    auto* sized = static_cast<volatile char*>(alloca(one.name().size()));
    sized[0] = aligned[0];
    asm volatile("" : : "r"(aligned), "r"(sized) : "memory");
    return is_admitted(one);
  }));
}

TEST_F(Reentrancy, AnotherThreadDoesNotRide) {
  one([&] { std::jthread([&] { EXPECT_FALSE(is_admitted(one)); }); });
}

TEST_F(Reentrancy, AnExplicitPermitIsNobodysToRide) {
  const Permit permit = one.resource().acquire();
  EXPECT_FALSE(is_admitted(one));
}

TEST_F(Reentrancy, AStackInsideTheHoldersFrameDoesNotRide) {
  one([&] {
    EXPECT_TRUE(is_admitted(one));
    ForeignFiber fiber([&](ForeignFiber&) { EXPECT_FALSE(is_admitted(one)); });
    fiber.resume();
  });
}

TEST_F(Reentrancy, NobodyRidesOnASuspendedForeignFiber) {
  ForeignFiber holder([&](ForeignFiber& self) {
    one([&] {
      self.suspend();
      EXPECT_TRUE(is_admitted(one));
    });
  });
  ForeignFiber sibling([&](ForeignFiber&) { EXPECT_FALSE(is_admitted(one)); });
  holder.resume();
  sibling.resume();
  EXPECT_FALSE(is_admitted(one));
  holder.resume();
  EXPECT_TRUE(is_admitted(one));
}

TEST_F(Reentrancy, HoldsMayEndInAnyOrderAndOnAnyThread) {
  ForeignFiber first([&](ForeignFiber& self) { one([&] { self.suspend(); }); });
  ForeignFiber second([&](ForeignFiber& self) {
    other([&] {
      self.suspend();
      EXPECT_TRUE(is_admitted(other));
    });
  });
  first.resume();
  second.resume();
  std::jthread([&] { first.resume(); }).join();
  second.resume();
  EXPECT_EQ(one.stats().in_use, 0);
  EXPECT_EQ(other.stats().in_use, 0);
}

}  // namespace
}  // namespace vt::test
