#pragma once

// First, as in a woven unit.
#include <vt/woven_asio.hpp>

#include <boost/asio/awaitable.hpp>

namespace vt::test {

// Awaits `body` as an annotated coroutine would run it.
template <class Executor>
boost::asio::awaitable<void, Executor> limited_awaitable(
    woven::Site& vt_site, boost::asio::awaitable<void, Executor> body) {
  ::vt::woven::CoroutineGuard vt_guard(vt_site, ::vt::woven::OnRejection::kThrow);
  if (vt_guard.pending()) {
    co_await VT_ASIO_WAIT(::boost::asio, vt_guard);
    vt_guard.finish();
  }
  co_await static_cast<decltype(body)&&>(body);
}

}  // namespace vt::test
