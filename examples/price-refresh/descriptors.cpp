#include "descriptors.hpp"

#include <sys/resource.h>

#include <stdexcept>
#include <string>

#include "price_table.hpp"

namespace refresh {
namespace {

// A libcurl handle keeps three, and opens more while it looks up a name or changes host.
constexpr rlim_t kPerRequest = 4;
constexpr rlim_t kForTheRest = PriceTable::kConnections + 32;

}  // namespace

void reserve_descriptors(int max_requests) {
  const rlim_t needed = kPerRequest * static_cast<rlim_t>(max_requests) + kForTheRest;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_max < needed) {
    throw std::runtime_error(std::to_string(max_requests) + " requests at once need " +
                             std::to_string(needed) + " file descriptors, and the limit is " +
                             std::to_string(limit.rlim_max) +
                             "; lower --in-flight or --max-requests, or raise `ulimit -Hn`");
  }
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace refresh
