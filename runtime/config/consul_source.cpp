// GET /v1/kv/KEY?raw gives the value's bytes.
#include <utility>

#include "http.hpp"
#include "source.hpp"

namespace vt::config {
namespace {

// Keeps the slashes, which separate a key's folders.
std::string encode_key(std::string_view key) {
  std::string path;
  for (const char character : key.substr(key.starts_with('/') ? 1 : 0)) {
    path += character == '/' ? "/" : url_encode({&character, 1});
  }
  return path;
}

class ConsulSource final : public Source {
 public:
  ConsulSource(const Consul& consul, const WatchOptions& options) : http_(consul.url, options) {
    const std::string datacenter = url_encode(consul.datacenter);
    request_.target = http_.base_path() + "/v1/kv/" + encode_key(consul.key) + "?raw" +
                      (datacenter.empty() ? "" : "&dc=" + datacenter);
    if (!consul.token.empty()) {
      request_.headers.push_back("X-Consul-Token: " + consul.token);
    }
    name_ = "consul " + http_.origin() + " " + consul.key +
            (datacenter.empty() ? "" : "@" + datacenter);
  }

  std::string name() const override { return name_; }

  std::string read(const std::stop_token& stop) override {
    HttpReply reply = http_.send(request_, stop);
    reply.expect_ok("there is no such key", "the token is unknown, or may not read this key");
    return std::move(reply.body);
  }

 private:
  HttpClient http_;
  HttpRequest request_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Source> make_source(const Consul& consul, const WatchOptions& options) {
  require(!consul.key.empty(), "Consul needs a key");
  require(is_header_safe(consul.token), "the token holds a line break or a control character");
  return std::make_unique<ConsulSource>(consul, options);
}

}  // namespace vt::config
