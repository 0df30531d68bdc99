#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <thread>
#include <vt/vt.hpp>

namespace vt::test {
namespace {

void call() {
  static woven::Site site{"lifetime", 1, woven::kNoWait, "call"};
  const woven::Guard outer(site, woven::OnRejection::kThrow);
  const woven::Guard nested(site, woven::OnRejection::kThrow);
}

struct CallsWhenDestroyed {
  ~CallsWhenDestroyed() {
    call();
    if (reports) {
      std::cerr << "admitted " << find_resource("lifetime")->stats().admitted;
    }
  }

  bool reports = false;
};

// Constructed before the runtime's first use, so destroyed after whatever that use made.
CallsWhenDestroyed at_exit;
const bool kCalledBeforeMain = (call(), true);

TEST(Lifetime, CallsWorkBeforeMainAtThreadExitAndAfterMain) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto live_and_die = [] {
    std::thread([] {
      thread_local const CallsWhenDestroyed at_thread_exit;
      call();
    }).join();
    at_exit.reports = kCalledBeforeMain;
    std::exit(0);
  };
  EXPECT_EXIT(live_and_die(), testing::ExitedWithCode(0), "admitted 4");
}

TEST(Lifetime, AResourceOutlivesTheLibraryThatMadeIt) {
  for (int round = 0; round < 2; ++round) {
    void* plugin = dlopen(LIFETIME_PLUGIN, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(plugin, nullptr) << dlerror();
    dlclose(plugin);
  }
  const Resource* resource = find_resource("plugin");
  ASSERT_NE(resource, nullptr);
  EXPECT_EQ(resource->name(), "plugin");
  EXPECT_EQ(resource->stats().admitted, 4U);
  EXPECT_EQ(resource->stats().in_use, 0);
}

}  // namespace
}  // namespace vt::test
