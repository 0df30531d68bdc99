#include <gtest/gtest.h>

#include <stdexcept>
#include <thread>

#include "recorder.hpp"
#include "support/captured_log.hpp"
#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

using namespace std::chrono_literals;

class Observing : public testing::Test {
 protected:
  ~Observing() override { set_observer(nullptr); }

  static std::shared_ptr<Recorder> observe(Recorder::Hook hook = {}) {
    auto recorder = std::make_shared<Recorder>(std::move(hook));
    set_observer(recorder);
    return recorder;
  }

  // Makes a call that waits for at least 2 ms.
  void call_after_a_wait() {
    limited.resource().set_limit(0);
    const std::jthread opener([this] {
      EXPECT_TRUE(eventually([this] { return limited.stats().waiting == 1; }));
      std::this_thread::sleep_for(2ms);
      limited.resource().set_limit(1);
    });
    limited([] {});
  }

  void expect_exactly_one_free_permit() {
    set_observer(nullptr);
    const Permit only = limited.resource().try_acquire();
    EXPECT_TRUE(only);
    EXPECT_FALSE(limited.resource().try_acquire());
  }

  CapturedLog log;
  Limited limited{1};
};

TEST_F(Observing, AnUncontendedCallIsAdmittedAndReleased) {
  const auto recorder = observe();
  limited([&] { EXPECT_EQ(recorder->story(), "admit"); });
  ASSERT_EQ(recorder->story(), "admit release");
  for (const Recorder::Entry& entry : recorder->entries()) {
    EXPECT_EQ(entry.resource, limited.name());
    EXPECT_EQ(entry.function, "test::limited");
    EXPECT_EQ(entry.waited, 0ns);
  }
}

TEST_F(Observing, AWaitIsSeenOnTheCallersThreadWithItsLength) {
  const auto recorder = observe([caller = std::this_thread::get_id()](const std::string&) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
  });
  call_after_a_wait();
  ASSERT_EQ(recorder->story(), "wait admit release");
  EXPECT_GE(recorder->entries()[1].waited, 2ms);
  EXPECT_EQ(recorder->entries()[2].waited, recorder->entries()[1].waited);
}

TEST_F(Observing, EachRejectionComesWithItsReason) {
  Resource& resource = limited.resource();
  resource.set_limit(0);
  const auto recorder = observe();
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW((void)resource.acquire(2ms), Rejected);
  EXPECT_FALSE(resource.try_acquire());
  EXPECT_THROW((void)resource.acquire(stop.get_token()), Rejected);
  resource.set_max_waiting(0);
  EXPECT_THROW(limited([] {}), Rejected);
  ASSERT_EQ(recorder->story(), "wait timeout timeout wait cancelled wait queue_full");
  EXPECT_GE(recorder->entries()[1].waited, 2ms);
  EXPECT_EQ(recorder->entries()[1].function, "");
}

TEST_F(Observing, ANestedCallIsNotSeenAndABodyThatThrowsIsReleased) {
  const auto recorder = observe();
  EXPECT_THROW(limited([this] { limited([] { throw std::range_error("body"); }); }),
               std::range_error);
  EXPECT_EQ(recorder->story(), "admit release");
}

TEST_F(Observing, APermitReportsItsReleaseOnceWhereverItMoved) {
  const auto recorder = observe();
  Permit permit = limited.resource().acquire();
  std::thread([moved = std::move(permit)]() mutable { moved.release(); }).join();
  EXPECT_EQ(recorder->story(), "admit release");
}

TEST_F(Observing, OneThatThrowsFromEveryMethodLeaksNoPermit) {
  const auto recorder = observe([](const std::string&) { throw std::runtime_error("broken"); });
  call_after_a_wait();
  limited([this] { EXPECT_THROW((void)limited.resource().acquire(no_wait), Rejected); });
  EXPECT_EQ(recorder->story(), "wait admit release admit timeout release");
  EXPECT_TRUE(log.mentions("the vt::Observer threw \"broken\""));
  expect_exactly_one_free_permit();
}

TEST_F(Observing, ACallReportsToTheObserverThatSawItBeginAndKeepsItAlive) {
  std::string last;
  const std::weak_ptr<Recorder> first = observe([&last](const std::string& kind) { last = kind; });
  std::shared_ptr<Recorder> second;
  limited([&] {
    second = observe();
    EXPECT_FALSE(first.expired());
  });
  EXPECT_EQ(last, "release");
  EXPECT_TRUE(first.expired());
  EXPECT_EQ(second->story(), "");
}

TEST_F(Observing, WithoutOneCallsTakeTheInlinePath) {
  limited([] {});
  const auto recorder = observe();
  EXPECT_FALSE(woven::is_direct(*limited.site().gate));
  set_observer(nullptr);
  EXPECT_TRUE(woven::is_direct(*limited.site().gate));
  limited([] {});
  EXPECT_EQ(recorder->story(), "");
}

// As when an observer sends its spans through a client that is itself annotated.
TEST_F(Observing, LimitedCallsMadeByTheObserverAreLimitedAndNotSeen) {
  Limited exporter(1);
  const auto recorder = observe([&](const std::string&) { exporter([] {}); });
  limited([] {});
  EXPECT_EQ(recorder->story(), "admit release");
  EXPECT_EQ(exporter.stats().admitted, 2U);
}

TEST_F(Observing, SwappedUnderLoadEveryAdmissionHasItsRelease) {
  std::atomic<int> open{0};
  std::atomic<int> seen{0};
  const auto count = [&](const std::string& kind) {
    open += static_cast<int>(kind == "admit") - static_cast<int>(kind == "release");
    ++seen;
  };
  Occupancy occupancy;
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        limited([&] {
          occupancy.enter();
          std::this_thread::sleep_for(1us);
          occupancy.leave();
        });
      }
    });
  }
  for (int swap = 0; swap < 50; ++swap) {
    observe(count);
    EXPECT_TRUE(eventually([&seen, before = seen.load()] { return seen > before; }));
    set_observer(nullptr);
  }
  callers.clear();
  EXPECT_EQ(open, 0);
  EXPECT_EQ(occupancy.peak(), 1);
  expect_exactly_one_free_permit();
}

}  // namespace
}  // namespace vt::test
