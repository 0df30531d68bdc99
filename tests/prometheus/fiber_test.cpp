#include <gmock/gmock.h>

#include <atomic>
#include <vt/config.hpp>
#include <vt/fiber.hpp>
#include <vt/prometheus.hpp>
#include <vt/vt.hpp>

#include "scrape.hpp"
#include "support/eventually.hpp"

namespace vt::test {
namespace {

TEST(OnAFiber, SettingsAndMetricsStartWhileOtherFibersRun) {
  std::atomic<bool> sibling_ran{false};
  const auto read = [&sibling_ran] {
    EXPECT_TRUE(eventually([&sibling_ran] { return sibling_ran.load(); }));
    return std::string("[on-a-fiber]\npermits = 7\n");
  };
  std::string metrics;
  Scheduler({.carriers = 1}).run([&] {
    spawn([&sibling_ran] { sibling_ran = true; });
    const ConfigWatch watch = watch_config(CustomSource{.name = "test", .read = read});
    const MetricsServer server = serve_metrics("127.0.0.1:0");
    define_resource("on-a-fiber", 1);
    metrics = run_blocking([&server] { return scrape(server.port()); });
  });
  EXPECT_THAT(metrics, testing::HasSubstr(R"(vt_semaphore_limit{resource="on-a-fiber"} 7)"));
  EXPECT_THAT(metrics, testing::HasSubstr("vt_fibers_live 1\n"));
}

}  // namespace
}  // namespace vt::test
