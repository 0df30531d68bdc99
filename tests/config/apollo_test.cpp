// Against a stand-in that gives the replies of Apollo's documentation and source.
#include <cstdlib>

#include "stand_in.hpp"
#include "support/process.hpp"
#include "watching.hpp"

namespace vt::test {
namespace {

// By the openssl command, so that the stand-in shares no code with the client.
std::string signature(const std::string& timestamp, const std::string& target,
                      const std::string& secret) {
  const Scratch scratch;
  scratch.write("message", timestamp + "\n" + target);
  run({"openssl", "dgst", "-sha1", "-hmac", secret, "-binary", "-out", "digest", "message"},
      scratch.path());
  return run({"openssl", "base64", "-A", "-in", "digest"}, scratch.path()).out;
}

class ApolloServer : public Watching {
 protected:
  StandIn::Reply serve(StandIn::Request request) {
    if (!secret.empty() && !is_signed(request)) {
      return {401, "Unauthorized"};
    }
    // As in older releases, only the path that has no cache heeds a label.
    if (request.path == "/configfiles/json/orders/default/limits.txt") {
      return {200, properties(text)};
    }
    if (request.path == "/configs/orders/default/limits.txt") {
      const std::string chosen = request.parameters["label"] == "灰度 a" ? permits(9) : text;
      return {200, R"({"releaseKey":"1","configurations":)" + properties(chosen) + "}"};
    }
    return {404};
  }

  std::string properties(const std::string& value) const {
    return "{" + json_string(property) + ":" + json_string(value) + "}";
  }

  bool is_signed(StandIn::Request& request) const {
    const std::string& timestamp = request.headers["Timestamp"];
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return !timestamp.empty() &&
           std::abs(now / std::chrono::milliseconds(1) - std::stoll(timestamp)) < 60'000 &&
           request.headers["Authorization"] ==
               "Apollo orders:" + signature(timestamp, request.target, secret);
  }

  std::string text = permits(3);
  std::string property = "content";
  std::string secret;
  StandIn server{[this](StandIn::Request request) { return serve(std::move(request)); }};
  Apollo source{.url = server.url(), .app_id = "orders", .namespace_name = "limits.txt"};
};

TEST_F(ApolloServer, SignsAsTheExampleInApollosOwnTests) {
  EXPECT_EQ(signature("1576478257344", "/configs/100004458/default/application?ip=10.0.0.1",
                      "df23df3f59884980844ff3dada30fa97"),
            "EoKyziXvKqzHgwx+ijDJwgVTDgE=");
}

TEST_F(ApolloServer, IsReadAndFollowed) {
  const ConfigWatch watch = watch_config(source, quick);
  EXPECT_EQ(limit(), 3);
  server.between_requests([this] { text = permits(4); });
  EXPECT_TRUE(limit_becomes(4));
}

TEST_F(ApolloServer, TheSignatureCoversThePathAndTheQuery) {
  server.between_requests([this] { secret = "access-secret"; });
  source.secret = "access-secret";
  EXPECT_EQ(watch_config(source, quick).status().error, "");
  EXPECT_EQ(limit(), 3);
  source.label = "灰度 a";
  EXPECT_EQ(watch_config(source, quick).status().error, "");
  EXPECT_EQ(limit(), 9);
}

TEST_F(ApolloServer, AWrongKeyIsNamedAndNeverLogged) {
  server.between_requests([this] { secret = "access-secret"; });
  source.secret = "wrong-secret";
  EXPECT_TRUE(fails_with(watch_config(source, quick), "HTTP 401: the access key is wrong"));
  EXPECT_FALSE(log.mentions("secret"));
  EXPECT_EQ(limit(), kAnnotated);
}

TEST_F(ApolloServer, ReadsOnePropertyOfAPropertiesNamespace) {
  server.between_requests([this] { property = "vt.limits"; });
  EXPECT_TRUE(fails_with(watch_config(source, quick), "no property 'content'"));
  source.key = "vt.limits";
  const ConfigWatch watch = watch_config(source, quick);
  EXPECT_EQ(limit(), 3);
}

TEST_F(ApolloServer, TheLimitOnSizeIsOnTheTextAndNotOnItsJson) {
  server.between_requests([this] { text = permits(4) + std::string(900'000, '\n'); });
  EXPECT_EQ(watch_config(source, quick).status().error, "");
  EXPECT_EQ(limit(), 4);
}

TEST_F(ApolloServer, AnUnreleasedNamespaceIsNamed) {
  source.namespace_name = "limits";
  EXPECT_TRUE(fails_with(watch_config(source, quick), "no such namespace"));
}

}  // namespace
}  // namespace vt::test
