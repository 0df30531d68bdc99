#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "support/certificate.hpp"

namespace vt::test {

// An HTTP server on 127.0.0.1 that plays a config centre.
class StandIn {
 public:
  struct Request {
    std::string method;
    std::string target;                             // As sent.
    std::string path;                               // Decoded.
    std::map<std::string, std::string> parameters;  // Of the query and the form, decoded.
    std::map<std::string, std::string> headers;
  };

  struct Reply {
    int status = 200;
    std::string body{};
    std::string location{};
    bool cut_short = false;  // Promises more than the body, and then hangs up.
  };

  using Handler = std::function<Reply(Request)>;

  // Serves HTTPS if given a certificate. Clients must then show the same one.
  explicit StandIn(Handler handler, const Certificate* own = nullptr);
  ~StandIn();

  const std::string& url() const { return url_; }

  // Runs `change` between two requests.
  void between_requests(const std::function<void()>& change);

  void stop();

 private:
  struct State;

  std::unique_ptr<State> state_;
  std::string url_;
};

// `text`, which has no control character but newlines, as a JSON string.
std::string json_string(const std::string& text);

}  // namespace vt::test
