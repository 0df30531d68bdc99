#include <gmock/gmock.h>

#include <vt/prometheus.hpp>
#include <vt/redis.hpp>

#include "scrape.hpp"
#include "support/eventually.hpp"
#include "support/loopback.hpp"

namespace vt::test {
namespace {

TEST(Server, ServesTheSeriesOfSharedLimitsAsPromtoolWants) {
  const Scratch scratch;
  const int port = free_port();
  const Process redis({"redis-server", "--bind", "127.0.0.1", "--port", std::to_string(port)},
                      scratch.path());
  ASSERT_TRUE(eventually([port] { return is_listening(port); }));
  const SharedLimit shared =
      share_across_cluster("shared", {.url = "redis://127.0.0.1:" + std::to_string(port),
                                      .permits = 30,
                                      .outage_permits = 2,
                                      .lease = std::chrono::seconds(1)});

  const MetricsServer server = serve_metrics("127.0.0.1:0");
  const std::string metrics = scrape(server.port());
  EXPECT_THAT(metrics, testing::HasSubstr(R"(vt_cluster_connected{resource="shared"})"));
  expect_promtool_to_accept(metrics);
}

}  // namespace
}  // namespace vt::test
