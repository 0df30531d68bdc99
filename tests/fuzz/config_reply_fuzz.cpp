// Whatever a config centre replies, its source gives a text, or fails without repeating the reply.
// The input is the replies, with | between them. The first byte of each chooses its status.

#include <array>
#include <deque>
#include <stdexcept>

#include "config/http.hpp"
#include "config/source.hpp"
#include "require.hpp"

namespace vt::config {
namespace {

std::deque<HttpReply> replies;

template <class Centre>
void read_all(const Centre& centre, std::string_view input) {
  constexpr std::array kStatuses{200, 200, 200, 302, 403, 404, 410, 500};
  for (const std::string& part : test::split(input, '|')) {
    if (!part.empty()) {
      const auto choice = static_cast<unsigned char>(part[0]);
      replies.push_back({kStatuses[choice % kStatuses.size()], part.substr(1)});
    }
  }
  const std::unique_ptr<Source> source = make_source(centre, {});
  while (!replies.empty()) {
    try {
      source->read({});
    } catch (const std::runtime_error& error) {
      test::require(std::string_view(error.what()).find("hunter2") == std::string_view::npos);
    }
  }
}

}  // namespace

// In place of http_client.cpp, so that no network is used.
HttpClient::HttpClient(const std::string& /*url*/, const WatchOptions& /*options*/) {}

HttpReply HttpClient::send(const HttpRequest& request, const std::stop_token& /*stop*/) {
  for (const std::string& header : request.headers) {
    test::require(is_header_safe(header));
  }
  if (replies.empty()) {
    throw std::runtime_error("no reply");
  }
  HttpReply reply = std::move(replies.front());
  replies.pop_front();
  return reply;
}

}  // namespace vt::config

void vt::test::fuzz(std::string_view input) {
  config::read_all(Nacos{.data_id = "limits"}, input);
  config::read_all(Nacos{.data_id = "limits", .username = "app", .password = "hunter2"}, input);
  config::read_all(Apollo{.app_id = "app", .namespace_name = "limits.txt"}, input);
  config::read_all(Apollo{.app_id = "app", .namespace_name = "limits.txt", .label = "a"}, input);
}
