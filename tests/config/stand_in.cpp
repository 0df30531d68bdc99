#include "stand_in.hpp"

#include <httplib.h>

#include <mutex>
#include <stdexcept>
#include <thread>

#include "support/eventually.hpp"

namespace vt::test {
namespace {

void send(const StandIn::Reply& reply, httplib::Response& response) {
  response.status = reply.status;
  if (!reply.location.empty()) {
    response.set_header("Location", reply.location);
  }
  if (!reply.cut_short) {
    response.set_content(reply.body, "text/plain");
    return;
  }
  response.set_content_provider(
      reply.body.size() + 1, "text/plain",
      [body = reply.body](std::size_t, std::size_t, httplib::DataSink& sink) {
        sink.write(body.data(), body.size());
        return false;
      });
}

}  // namespace

struct StandIn::State {
  std::mutex mutex;
  std::unique_ptr<httplib::Server> server;
  std::thread thread;
};

StandIn::StandIn(Handler handler, const Certificate* own) : state_(std::make_unique<State>()) {
  if (own == nullptr) {
    state_->server = std::make_unique<httplib::Server>();
  } else {
    state_->server = std::make_unique<httplib::SSLServer>(
        own->certificate.c_str(), own->key.c_str(), own->certificate.c_str());
  }
  const auto serve = [this, handler = std::move(handler)](const httplib::Request& request,
                                                          httplib::Response& response) {
    const std::lock_guard lock(state_->mutex);
    send(handler({request.method,
                  request.target,
                  request.path,
                  {request.params.begin(), request.params.end()},
                  {request.headers.begin(), request.headers.end()}}),
         response);
  };
  httplib::Server& server = *state_->server;
  server.Get(".*", serve).Post(".*", serve).set_tcp_nodelay(true);
  const int port = server.bind_to_any_port("127.0.0.1");
  url_ = (own == nullptr ? "http" : "https") + ("://127.0.0.1:" + std::to_string(port));
  state_->thread = std::thread([&server] { server.listen_after_bind(); });
  if (!eventually([&server] { return server.is_running(); })) {
    throw std::runtime_error("the stand-in did not start");
  }
}

StandIn::~StandIn() {
  stop();
}

void StandIn::between_requests(const std::function<void()>& change) {
  const std::lock_guard lock(state_->mutex);
  change();
}

void StandIn::stop() {
  if (state_->thread.joinable()) {
    state_->server->stop();
    state_->thread.join();
  }
}

std::string json_string(const std::string& text) {
  std::string json = "\"";
  for (const char character : text) {
    if (character == '\n' || character == '"' || character == '\\') {
      json += '\\';
    }
    json += character == '\n' ? 'n' : character;
  }
  return json + '"';
}

}  // namespace vt::test
