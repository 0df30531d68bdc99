// Against a stand-in that gives the replies of Nacos's documentation and source.
#include <atomic>
#include <optional>

#include "stand_in.hpp"
#include "watching.hpp"

namespace vt::test {
namespace {

enum class Release { k2, k32 };  // 2.x has only the v1 API, and 3.2 only v3.

class NacosServer : public Watching, public testing::WithParamInterface<Release> {
 protected:
  StandIn::Reply serve(StandIn::Request request) {
    const bool v3 = release == Release::k32;
    if (request.method == "POST" &&
        request.path == (v3 ? "/nacos/v3/auth/user/login" : "/nacos/v1/auth/login")) {
      return log_in(request.parameters["username"], request.parameters["password"]);
    }
    if (request.method != "GET" ||
        request.path != (v3 ? "/nacos/v3/client/cs/config" : "/nacos/v1/cs/configs")) {
      return {404, R"({"status":404,"error":"Not Found"})"};
    }
    if (wants_login && request.headers["Authorization"] != "Bearer " + token) {
      return {403, "token invalid: " + request.headers["Authorization"]};
    }
    const bool found = text && request.parameters["dataId"] == "限流 &.toml" &&
                       request.parameters[v3 ? "groupName" : "group"] == "DEFAULT_GROUP" &&
                       request.parameters[v3 ? "namespaceId" : "tenant"] == "prod";
    if (!v3) {
      return found ? StandIn::Reply{200, *text} : StandIn::Reply{404, "config data not exist\n"};
    }
    return {200, found ? R"({"code":0,"data":{"content":)" + json_string(*text) + "}}"
                       : R"({"code":20004,"message":"resource not found","data":null})"};
  }

  StandIn::Reply log_in(const std::string& username, const std::string& password) {
    if (username != "ops" || password != "secret &=+") {
      return {403, "unknown user: " + password};
    }
    token = "secret-token-" + std::to_string(++logins);
    return {200, R"({"accessToken":")" + token + R"(","tokenTtl":)" + std::to_string(ttl) + "}"};
  }

  void use_account() {
    server.between_requests([this] { wants_login = true; });
    source.username = "ops";
    source.password = "secret &=+";
  }

  void TearDown() override { EXPECT_FALSE(log.mentions("secret")); }

  Release release = GetParam();
  std::optional<std::string> text = permits(3);
  bool wants_login = false;
  std::string token = "none yet";
  int ttl = 18000;
  std::atomic<int> logins{0};
  StandIn server{[this](StandIn::Request request) { return serve(std::move(request)); }};
  Nacos source{.url = server.url(), .data_id = "限流 &.toml", .namespace_id = "prod"};
};

TEST_P(NacosServer, IsReadAndFollowed) {
  const ConfigWatch watch = watch_config(source, quick);
  EXPECT_EQ(limit(), 3);
  server.between_requests([this] { text = permits(4); });
  EXPECT_TRUE(limit_becomes(4));
}

TEST_P(NacosServer, IsFollowedAcrossAChangeOfRelease) {
  use_account();
  const ConfigWatch watch = watch_config(source, quick);
  server.between_requests([this] {
    release = release == Release::k2 ? Release::k32 : Release::k2;
    token = "forgotten";
    text = permits(4);
  });
  EXPECT_TRUE(limit_becomes(4));
}

TEST_P(NacosServer, AnApiThatIsNamedIsTheOnlyOneTried) {
  source.api = Nacos::Api::v1;
  const ConfigWatch watch = watch_config(source, quick);
  EXPECT_EQ(limit(), GetParam() == Release::k2 ? 3 : kAnnotated);
}

TEST_P(NacosServer, ADeletedOrEmptyTextKeepsTheLastGoodSettings) {
  const ConfigWatch watch = watch_config(source, quick);
  server.between_requests([this] { text.reset(); });
  EXPECT_TRUE(fails_with(watch, "no such data_id"));
  server.between_requests([this] { text = ""; });
  EXPECT_TRUE(fails_with(watch, "empty"));
  EXPECT_EQ(limit(), 3);
}

TEST_P(NacosServer, LogsInOnceAndAgainWhenTheTokenIsRefused) {
  use_account();
  const ConfigWatch watch = watch_config(source, quick);
  server.between_requests([this] { text = permits(4); });
  EXPECT_TRUE(limit_becomes(4));
  EXPECT_EQ(logins, 1);
  server.between_requests([this] {
    token = "revoked";
    text = permits(5);
  });
  EXPECT_TRUE(limit_becomes(5));
  EXPECT_EQ(logins, 2);
  EXPECT_EQ(watch.status().errors, 0U);
}

TEST_P(NacosServer, RenewsATokenThatHasNotBeenRefused) {
  use_account();
  server.between_requests([this] { ttl = 1; });
  const ConfigWatch watch = watch_config(source, quick);
  EXPECT_TRUE(eventually([this] { return logins >= 2; }));
  EXPECT_EQ(watch.status().errors, 0U);
}

TEST_P(NacosServer, ALoginThatFailsIsNoFaultWhileTheTextCanBeRead) {
  source.username = "unknown to a server that wants no login";
  const ConfigWatch watch = watch_config(source, quick);
  EXPECT_EQ(limit(), 3);
  server.between_requests([this] { wants_login = true; });
  EXPECT_TRUE(fails_with(watch, "check the username and password"));
}

TEST_P(NacosServer, AWrongOrMissingAccountIsNamed) {
  use_account();
  source.password = "wrong secret";
  EXPECT_TRUE(fails_with(watch_config(source, quick), "check the username and password"));
  source.username.clear();
  EXPECT_TRUE(fails_with(watch_config(source, quick), "wants a username"));
  EXPECT_EQ(limit(), kAnnotated);
}

INSTANTIATE_TEST_SUITE_P(Releases, NacosServer, testing::Values(Release::k2, Release::k32));

using NacosReply = Watching;

TEST_F(NacosReply, OfAnotherShapeIsRefused) {
  for (const std::string& body :
       {permits(4), std::string("[]"), std::string(R"({"code":0,"data":{"content":7}})"),
        std::string(R"({"code":0,"data":"text"})"), std::string(500'000, '[')}) {
    const StandIn server([&body](const StandIn::Request&) { return StandIn::Reply{200, body}; });
    const ConfigWatch watch = watch_config(Nacos{.url = server.url(), .data_id = "limits"}, quick);
    EXPECT_TRUE(fails_with(watch, "not that of the v3 API"));
  }
  EXPECT_EQ(limit(), kAnnotated);
}

}  // namespace
}  // namespace vt::test
