#include <utility>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/this_coro.hpp>
#include "net.hpp"

static boost::asio::awaitable<void> awaited() {
  query();
  co_return;
}
static boost::asio::awaitable<void> spawned() {
  query();  // expect: unlimited-call
  co_return;
}
[[vt::semaphore_limit(4, "db", 100)]] boost::asio::awaitable<void> load() {
  co_await awaited();
  co_spawn(co_await boost::asio::this_coro::executor, spawned(), boost::asio::detached);
}
