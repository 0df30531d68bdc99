// Coroutines with real annotations, woven by the tool.
#include <gtest/gtest.h>

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <string>
#include <vector>

#include "support/limited.hpp"
#include "support/task.hpp"

namespace vt::test {

namespace asio = boost::asio;

struct Service {
  [[vt::semaphore_limit(3, "tasks")]] Task take_turns(Loop& loop) {
    occupancy.enter();
    co_await loop.yield();
    occupancy.leave();
    co_return 1;
  }

  [[vt::semaphore_limit(1, "fallbacks", 1), vt::fallback(plain_value)]] Task with_value(int id) {
    co_return id;
  }

  [[vt::semaphore_limit(1, "fallbacks", 1), vt::fallback(lazy_value)]] Task with_task(int id) {
    co_return id;
  }

  int plain_value(int id) { return -id; }
  Task lazy_value(int id, const Rejected& rejected) { co_return id + rejected.limit(); }

  [[vt::semaphore_limit(3, "asio"), vt::fallback(note_rejection)]] asio::awaitable<void> fetch(
      std::string name) {
    occupancy.enter();
    co_await asio::post(asio::use_awaitable);
    occupancy.leave();
    journal += name;
  }

  void note_rejection(const std::string& name, const Rejected& rejected) {
    journal += "(" + name + " " + to_string(rejected.reason()) + ")";
  }

  Occupancy occupancy;
  std::string journal;
};

TEST(Annotated, ATaskHoldsItsPermitAcrossSuspensionsUntilItEndsOrIsDestroyed) {
  Loop loop;
  Service service;
  std::vector<Task> tasks;
  tasks.reserve(10);
  for (int index = 0; index < 10; ++index) {
    tasks.push_back(service.take_turns(loop).start());
  }
  const Resource& resource = *find_resource("tasks");
  EXPECT_EQ(resource.stats().waiting, 7);
  tasks.pop_back();
  loop.drain();
  EXPECT_EQ(service.occupancy.peak(), 3);
  EXPECT_EQ(resource.stats().admitted, 9U);
  EXPECT_EQ(resource.stats().cancelled, 1U);
  EXPECT_EQ(resource.stats().in_use, 0);
}

TEST(Annotated, AFallbackGivesAValueOrIsACoroutine) {
  Loop loop;
  Service service;
  EXPECT_EQ(service.with_value(7).start().result(), 7);
  const Permit held = find_resource("fallbacks")->acquire();
  const Task value = service.with_value(7).start();
  const Task task = service.with_task(7).start();
  loop.run_until([&] { return value.done() && task.done(); });
  EXPECT_EQ(value.result(), -7);
  EXPECT_EQ(task.result(), 8);
}

TEST(Annotated, AsioCoroutinesWaitInOrderAndObeyCancellation) {
  Service service;
  asio::cancellation_signal cancel;
  asio::io_context io;
  Resource& resource = define_resource("asio", 3);
  resource.set_limit(0);
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    asio::co_spawn(io, service.fetch(name), asio::detached);
  }
  asio::co_spawn(io, service.fetch("f"),
                 asio::bind_cancellation_slot(cancel.slot(), asio::detached));
  io.poll();
  cancel.emit(asio::cancellation_type::terminal);
  io.poll();
  resource.set_limit(3);
  io.run();
  EXPECT_EQ(service.journal, "(f cancelled)abcde");
  EXPECT_EQ(service.occupancy.peak(), 3);
}

}  // namespace vt::test
