// What the three HTTP sources have in common, seen through the simplest of them.
#include <atomic>
#include <future>
#include <optional>

#include "stand_in.hpp"
#include "support/certificate.hpp"
#include "watching.hpp"

namespace vt::test {
namespace {

using namespace std::chrono_literals;

class Http : public Watching {
 protected:
  ConfigWatch watch_at(const std::string& url) const {
    return watch_config(Consul{.url = url, .key = "limits"}, quick);
  }

  void answer(const StandIn::Reply& next) {
    server.between_requests([&] { reply = next; });
  }

  StandIn::Reply reply{.body = permits(3)};
  StandIn server{[this](const StandIn::Request&) { return reply; }};
};

TEST_F(Http, EveryKindOfBadReplyKeepsTheLastGoodSettings) {
  const ConfigWatch watch = watch_at(server.url());
  answer({.body = ""});
  EXPECT_TRUE(fails_with(watch, "empty"));
  answer({.body = permits(4) + std::string(2 << 20, '\n')});
  EXPECT_TRUE(fails_with(watch, "the reply is larger than 2 MiB"));
  answer({.body = "<html>Please log in</html>"});
  EXPECT_TRUE(fails_with(watch, "limits:1:1: "));
  answer({.body = permits(4), .cut_short = true});
  EXPECT_TRUE(fails_with(watch, "partial file"));
  answer({.status = 500, .body = permits(4)});
  EXPECT_TRUE(fails_with(watch, "HTTP 500: the server reports a fault"));
  answer({.status = 400});
  EXPECT_TRUE(fails_with(watch, "a character that it forbids"));
  answer({.status = 429});
  EXPECT_TRUE(fails_with(watch, "raise interval"));
  server.stop();
  EXPECT_TRUE(fails_with(watch, "Connection refused"));
  EXPECT_EQ(limit(), 3);
}

TEST_F(Http, ARedirectIsNotFollowed) {
  std::atomic<int> requests{0};
  const StandIn elsewhere([&](const StandIn::Request&) {
    ++requests;
    return StandIn::Reply{.body = permits(4)};
  });
  answer({.status = 302, .location = elsewhere.url()});
  EXPECT_TRUE(fails_with(watch_at(server.url()), "a redirect"));
  EXPECT_EQ(requests, 0);
}

TEST_F(Http, ADeadServerDoesNotStopStartUp) {
  server.stop();
  EXPECT_TRUE(fails_with(watch_at(server.url()), "Connection refused"));
  EXPECT_EQ(limit(), kAnnotated);
}

TEST_F(Http, ASilentServerDoesNotStopStartUpAndIsFollowedOnceItAnswers) {
  quick.timeout = 300ms;
  std::optional<ConfigWatch> watch;
  server.between_requests([&] {
    watch = watch_at(server.url());
    EXPECT_TRUE(fails_with(*watch, "Timeout"));
  });
  EXPECT_TRUE(limit_becomes(3));
}

TEST_F(Http, EndingTheWatchDoesNotWaitForAReply) {
  quick.timeout = 24h;
  std::atomic<int> requests{0};
  std::promise<void> ended;
  const StandIn slow([&, wake = ended.get_future().share()](const StandIn::Request&) {
    if (++requests > 1) {
      wake.wait();
    }
    return reply;
  });
  {
    const ConfigWatch watch = watch_at(slow.url());
    EXPECT_TRUE(eventually([&] { return requests == 2; }));
  }
  ended.set_value();
  EXPECT_FALSE(log.mentions("stay as they are"));
}

TEST_F(Http, HttpsTrustsOnlyWhatItIsToldAndShowsItsOwnCertificate) {
  const Certificate own;
  const StandIn secure([this](const StandIn::Request&) { return reply; }, &own);
  quick.certificate_file = own.certificate;
  quick.key_file = own.key;
  EXPECT_TRUE(fails_with(watch_at(secure.url()), "peer certificate"));
  EXPECT_EQ(limit(), kAnnotated);
  quick.ca_file = own.certificate;
  EXPECT_EQ(watch_at(secure.url()).status().error, "");
  EXPECT_EQ(limit(), 3);
}

TEST_F(Http, APasswordInTheUrlIsSentAndNeverLogged) {
  const StandIn proxy([this](StandIn::Request request) {
    const bool known = request.headers["Authorization"] == "Basic b3BzOmh1bnRlcjI=";
    return StandIn::Reply{.status = known && request.path == "/consul/v1/kv/limits" ? 200 : 401,
                          .body = permits(3)};
  });
  const std::string host = proxy.url().substr(std::string_view("http://").size());
  const ConfigWatch watch = watch_at("http://ops:hunter2@" + host + "/consul/");
  EXPECT_EQ(limit(), 3);
  EXPECT_TRUE(log.mentions(proxy.url()));
  EXPECT_FALSE(log.mentions("hunter2"));
}

TEST_F(Http, TwoUsesOfTheAuthorizationHeaderAreRefused) {
  const std::string url =
      "http://ops:one@" + server.url().substr(std::string_view("http://").size());
  EXPECT_THROW((void)watch_config(Nacos{.url = url, .data_id = "limits", .username = "ops"}),
               std::invalid_argument);
  EXPECT_THROW(
      (void)watch_config(Apollo{.url = url, .app_id = "a", .namespace_name = "b", .secret = "two"}),
      std::invalid_argument);
}

TEST_F(Http, AMalformedSourceIsThrownWithoutItsSecret) {
  const std::string host = server.url().substr(std::string_view("http://").size());
  for (const Consul& source : {Consul{.url = "hunter2@" + host, .key = "limits"},
                               Consul{.url = "ftp://ops:hunter2@" + host, .key = "limits"},
                               Consul{.url = server.url() + "/hunter2@" + host, .key = "limits"},
                               Consul{.url = server.url() + "?token=hunter2", .key = "limits"},
                               Consul{.url = server.url(), .key = "limits", .token = "hunter2\n"},
                               Consul{.url = server.url()}}) {
    EXPECT_THAT([&] { (void)watch_config(source); },
                testing::ThrowsMessage<std::invalid_argument>(Not(testing::HasSubstr("hunter2"))));
  }
}

}  // namespace
}  // namespace vt::test
