// Against a real Consul agent, which listens on 127.0.0.1 only and calls nobody.
#include <csignal>
#include <optional>

#include "staircase.hpp"
#include "support/loopback.hpp"
#include "support/process.hpp"
#include "watching.hpp"

namespace vt::test {
namespace {

const std::string kConsul = VTLIMIT_SOURCE_DIR "/build/conda/test-consul/bin/consul";
const std::string kToken = "secret-token";

class ConsulAgent : public Watching {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kConsul)) {
      GTEST_SKIP() << "Consul is missing: run scripts/install-deps test-consul";
    }
    const std::string settings =
        "disable_update_check = true\n"
        "connect { enabled = false }\n"
        "performance { raft_multiplier = 1 }\n"
        "acl { enabled = true, default_policy = \"deny\", tokens { master = \"" +
        kToken + "\" } }\nports { dns = -1, grpc = -1, serf_wan = -1, http = " + port +
        ", serf_lan = " + std::to_string(free_port()) +
        ", server = " + std::to_string(free_port()) + " }\n";
    agent.emplace(std::vector<std::string>{kConsul, "agent", "-dev", "-node=test",
                                           "-bind=127.0.0.1", "-client=127.0.0.1", "-hcl",
                                           settings});
    ASSERT_TRUE(eventually([this] { return !agent->running() || put(permits(3)); }));
    ASSERT_TRUE(agent->running()) << agent->out() << agent->err();
  }

  bool put(const std::string& text) const {
    return run({kConsul, "kv", "put", "-http-addr=" + source.url, "-token=" + kToken, source.key,
                text})
               .status == 0;
  }

  std::string port = std::to_string(free_port());
  std::optional<Process> agent;
  Consul source{.url = "http://127.0.0.1:" + port, .key = "订单 service/limits", .token = kToken};
};

TEST_F(ConsulAgent, EditsMoveThePeakUnderLoad) {
  const ConfigWatch watch = watch_config(source, quick);
  EXPECT_EQ(limit(), 3);
  expect_peak_to_follow(limited, [this](int count) { EXPECT_TRUE(put(permits(count))); });
}

TEST_F(ConsulAgent, EveryFaultIsNamedAndKeepsTheLastGoodSettings) {
  source.datacenter = "dc1";
  const ConfigWatch watch = watch_config(source, quick);
  Consul wrong = source;
  wrong.token = "wrong-secret";
  EXPECT_TRUE(fails_with(watch_config(wrong, quick), "HTTP 403: the token"));
  wrong = source;
  wrong.key = "absent";
  EXPECT_TRUE(fails_with(watch_config(wrong, quick), "no such key"));
  ASSERT_TRUE(put(""));
  EXPECT_TRUE(fails_with(watch, "empty"));
  agent->signal(SIGKILL);
  EXPECT_TRUE(fails_with(watch, "Connection refused"));
  EXPECT_EQ(limit(), 3);
  EXPECT_FALSE(log.mentions("secret"));
}

}  // namespace
}  // namespace vt::test
