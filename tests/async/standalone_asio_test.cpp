#include <gtest/gtest.h>

#ifdef VTLIMIT_HAS_STANDALONE_ASIO

#include <asio/bind_cancellation_slot.hpp>
#include <asio/co_spawn.hpp>
#include <asio/detached.hpp>
#include <asio/io_context.hpp>
#include <vt/woven_asio.hpp>

#include "support/limited.hpp"

namespace vt::test {
namespace {

asio::awaitable<void> record_ending(woven::Site& vt_site, std::string& endings) {
  ::vt::woven::CoroutineGuard vt_guard(vt_site, ::vt::woven::OnRejection::kReport);
  if (vt_guard.pending()) {
    co_await VT_ASIO_WAIT(::asio, vt_guard);
    vt_guard.finish();
  }
  endings += vt_guard.rejected() ? to_string(vt_guard.rejection().reason()) : " admitted";
}

TEST(StandaloneAsio, IsCancelledResumedOrDestroyedWithItsContext) {
  Limited limited(1);
  Permit held = limited.resource().acquire();
  std::string endings;
  asio::cancellation_signal cancel;
  {
    asio::io_context io;
    asio::co_spawn(io, record_ending(limited.site(), endings),
                   asio::bind_cancellation_slot(cancel.slot(), asio::detached));
    asio::co_spawn(io, record_ending(limited.site(), endings), asio::detached);
    io.poll();
    cancel.emit(asio::cancellation_type::terminal);
    io.poll();
    held.release();
    io.run();
    EXPECT_EQ(endings, "cancelled admitted");

    held = limited.resource().acquire();
    asio::co_spawn(io, record_ending(limited.site(), endings), asio::detached);
    io.restart();
    io.poll();
    EXPECT_EQ(limited.stats().waiting, 1);
  }
  EXPECT_EQ(limited.stats().waiting, 0);
}

}  // namespace
}  // namespace vt::test

#else

TEST(StandaloneAsio, IsCancelledResumedOrDestroyedWithItsContext) {
  GTEST_SKIP() << "needs Asio from conda-forge: run scripts/install-deps test-async";
}

#endif
