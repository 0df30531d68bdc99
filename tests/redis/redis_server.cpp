#include "redis/redis_server.hpp"

#include <utility>

#include "support/server.hpp"

namespace vt::test {

RedisServer::RedisServer(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {
  start();
}

void RedisServer::start() {
  std::vector<std::string> command{"redis-server",        "--bind", "127.0.0.1", "--port",
                                   std::to_string(port_), "--save", "",          "--dir",
                                   folder_.path()};
  command.insert(command.end(), arguments_.begin(), arguments_.end());
  process_.emplace(command);
  await_message(*process_, "Ready to accept");
}

void RedisServer::skip_recovery(const std::string& resource) const {
  call({"HSET", "vtlimit:v1:{" + resource + "}:state", "members", "0", "charged", "0", "level", "0",
        "met", "0", "began", "0", "longest_lease", "0", "server", ""});
}

redis::Connection RedisServer::connect() const {
  return {redis::parse_url(url()), std::chrono::seconds(60)};
}

}  // namespace vt::test
