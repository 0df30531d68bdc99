// The rules' examples are wrong on purpose, and the tool's own output needs no weaving.
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <vector>
#include <vt/fiber.hpp>

namespace asio = boost::asio;

struct Order {};
Order load(int id);
int query();
asio::awaitable<void> reply(Order);

namespace blocks_event_loop {
EXAMPLE docs/rules/blocks-event-loop.md 1
}
namespace conflicting_limit {
EXAMPLE docs/rules/conflicting-limit.md 1
}
EXAMPLE docs/rules/deadlock-risk.md 1
EXAMPLE docs/rules/no-timeout.md 1
EXAMPLE docs/rules/unlimited-call.md 1
EXAMPLE docs/rules/unlimited-override.md 1

struct Service {
  Order cached_order(int id);
  Order query_order(int id) {
EXAMPLE docs/weaving.md 1
    return {};
  }
};
