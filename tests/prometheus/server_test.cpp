#include <gmock/gmock.h>
#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/registry.h>

#include <optional>
#include <stdexcept>
#include <vt/prometheus.hpp>

#include "scrape.hpp"
#include "support/forked.hpp"
#include "support/limited.hpp"
#include "support/loopback.hpp"

namespace vt::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Server, ServesWhatPromtoolAcceptsWhateverTheNames) {
  Limited before(7, woven::kForever, "used before the server");
  before([] {});
  const MetricsServer server = serve_metrics("127.0.0.1:0");
  define_resource("\"订单\"\n\\😀", 3);
  define_resource("GBK \xB6\xA9 surrogate \xED\xA0\x80 overlong \xC0\xAF cut \xE8\xAE", 4);

  const std::string metrics = scrape(server.port());
  EXPECT_THAT(metrics, HasSubstr(R"(admitted_total{resource="used before the server"} 1)"));
  EXPECT_THAT(metrics, HasSubstr(R"(vt_semaphore_limit{resource="\"订单\"\n\\😀"} 3)"));
  EXPECT_THAT(metrics, HasSubstr(R"("GBK \\xb6\\xa9 surrogate \\xed\\xa0\\x80 )"
                                 R"(overlong \\xc0\\xaf cut \\xe8\\xae"} 4)"));
  expect_promtool_to_accept(metrics);
}

TEST(Server, APortInUseIsNamed) {
  const MetricsServer server = serve_metrics("127.0.0.1:0");
  const std::string address = "127.0.0.1:" + std::to_string(server.port());
  EXPECT_THAT([&] { (void)serve_metrics(address); },
              ThrowsMessage<std::runtime_error>(
                  HasSubstr("cannot listen on \"" + address + "\": Address already in use")));
}

TEST(Server, AMalformedAddressIsNamed) {
  for (const char* address : {"", "127.0.0.1", "127.0.0.1:", "127.0.0.1:70000", "127.0.0.1:0s",
                              "127.0.0.1:0,127.0.0.1:0"}) {
    EXPECT_THAT([&] { (void)serve_metrics(address); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("host:port")));
  }
}

TEST(Server, AssigningOverItFreesItsPort) {
  MetricsServer server = serve_metrics("127.0.0.1:0");
  const int old_port = server.port();
  server = serve_metrics("127.0.0.1:0");
  EXPECT_FALSE(is_listening(old_port));
  define_resource(unique_name(), 1);
  EXPECT_THAT(scrape(server.port()), HasSubstr("vt_semaphore_limit{"));
}

TEST(Server, TheChildOfAForkCanDestroyItAndTheParentStillServes) {
  std::optional<MetricsServer> server = serve_metrics("127.0.0.1:0");
  EXPECT_TRUE(holds_in_a_child([&] {
    server.reset();
    return true;
  }));
  define_resource(unique_name(), 1);
  EXPECT_THAT(scrape(server->port()), HasSubstr("vt_semaphore_limit{"));
}

TEST(Server, SharesAnExposerWithTheProgramsOwnMetricsEitherWay) {
  const auto registry = std::make_shared<prometheus::Registry>();
  prometheus::BuildCounter().Name("orders_total").Register(*registry).Add({}).Increment();
  define_resource(unique_name(), 1);
  const auto has_both = AllOf(HasSubstr("orders_total 1"), HasSubstr("vt_semaphore_limit{"));

  MetricsServer ours = serve_metrics("127.0.0.1:0");
  ours.exposer().RegisterCollectable(registry);
  EXPECT_THAT(scrape(ours.port()), has_both);

  const auto collectable = metrics_collectable();
  prometheus::Exposer theirs("127.0.0.1:0");
  theirs.RegisterCollectable(registry);
  theirs.RegisterCollectable(collectable);
  EXPECT_THAT(scrape(theirs.GetListeningPorts().at(0)), has_both);
}

TEST(Server, HeadersOfAnotherPrometheusCppAreNamed) {
  EXPECT_THAT([] { detail::expect_same_prometheus(sizeof(prometheus::ClientMetric) + 8); },
              ThrowsMessage<std::runtime_error>(HasSubstr("another release of prometheus-cpp")));
}

TEST(Alerts, PassTheirCases) {
  const Finished tested =
      run({"promtool", "test", "rules", VTLIMIT_SOURCE_DIR "/monitoring/alerts_test.yml"});
  EXPECT_EQ(tested.status, 0) << tested.out << tested.err;
}

}  // namespace
}  // namespace vt::test
