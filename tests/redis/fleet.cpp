#include "redis/fleet.hpp"

namespace vt::test {

Process& Fleet::add(int threads, const std::string& url) {
  using std::to_string;
  return workers.emplace_back(std::vector<std::string>{
      FLEET_WORKER, "call", url.empty() ? redis.url() : url, to_string(options_.permits),
      to_string(options_.outage_permits), to_string(options_.lease_ms),
      to_string(downstream.port()), to_string(workers.size()), to_string(threads)});
}

}  // namespace vt::test
