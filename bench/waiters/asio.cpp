#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <vector>
#include <vt/woven_asio.hpp>

#include "measure.hpp"

namespace vt::bench {
namespace {

namespace asio = boost::asio;
using Call = asio::awaitable<void> (*)(woven::Site&);

[[gnu::noinline]] asio::awaitable<void> plain(woven::Site& /*site*/) {
  co_return;
}

[[gnu::noinline]] asio::awaitable<void> woven_call(woven::Site& vt_site) {
  ::vt::woven::CoroutineGuard vt_guard(vt_site, ::vt::woven::OnRejection::kThrow);
  if (vt_guard.pending()) {
    co_await VT_ASIO_WAIT(::boost::asio, vt_guard);
    vt_guard.finish();
  }
}

// Asio's own way to wait, for comparison.
asio::awaitable<void> wait_on_timer(woven::Site& /*site*/) {
  asio::steady_timer timer(co_await asio::this_coro::executor, std::chrono::hours(1));
  co_await timer.async_wait(asio::use_awaitable);
}

// The least that a waiting Asio coroutine can cost: its handler is only put aside.
using Handler = asio::detail::awaitable_async_op_handler<void(), asio::any_io_executor>;
std::vector<Handler> put_aside;

struct Nothing {
  template <class Token>
  typename asio::async_result<Token, void()>::return_type operator()(Token token) const {
    const auto start = [](auto handler) { put_aside.push_back(std::move(handler)); };
    return asio::async_result<Token, void()>::initiate(start, std::move(token));
  }
};

asio::awaitable<void> wait_on_nothing(woven::Site& /*site*/) {
  co_await Nothing();
}

asio::awaitable<void> repeat(Call call, woven::Site& site, int calls) {
  for (int index = 0; index < calls; ++index) {
    co_await call(site);
  }
}

double uncontended(Call call) {
  Limited limited(1, kPatient);
  asio::io_context io(1);
  asio::co_spawn(io, repeat(call, limited.site(), kUncontendedCalls), asio::detached);
  return nanoseconds_each(kUncontendedCalls, [&] { io.run(); });
}

double contended(int waiters) {
  Limited limited(1, kPatient);
  Permit start = limited.resource().acquire();
  asio::io_context io(1);
  for (int index = 0; index < waiters; ++index) {
    asio::co_spawn(io, repeat(woven_call, limited.site(), kContendedCalls / waiters),
                   asio::detached);
  }
  io.poll();
  require(limited.stats().waiting == waiters);
  return nanoseconds_each(kContendedCalls, [&] {
    start.release();
    io.run();
  });
}

double bytes_each(Call call, int waiters) {
  Limited limited(1, kPatient);
  const Permit held = limited.resource().acquire();
  asio::io_context io(1);
  put_aside.reserve(waiters);
  const double before = heap_bytes();
  for (int index = 0; index < waiters; ++index) {
    asio::co_spawn(io, call(limited.site()), asio::detached);
  }
  io.poll();
  const double bytes = (heap_bytes() - before) / waiters;
  put_aside.clear();
  return bytes;
}

}  // namespace

void measure_asio() {
  report("Asio: with no limit", "ns", [] { return uncontended(plain); });
  report("Asio: uncontended", "ns", [] { return uncontended(woven_call); });
  for (const int waiters : {10'000, 100'000}) {
    report(with("Asio: contended", waiters), "ns", [waiters] { return contended(waiters); });
    report(with("Asio: waiting, co_spawn included", waiters), "bytes",
           [waiters] { return bytes_each(woven_call, waiters); });
    report(with("Asio: waiting on nothing instead", waiters), "bytes",
           [waiters] { return bytes_each(wait_on_nothing, waiters); });
    report(with("Asio: waiting on a steady_timer instead", waiters), "bytes",
           [waiters] { return bytes_each(wait_on_timer, waiters); });
  }
}

}  // namespace vt::bench
