// The public face of vtlimit::redis, and the process's shared resources by name.
#include <pthread.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>
#include <vector>
#include <vt/redis.hpp>

#include "session.hpp"

namespace vt {
namespace {

using redis::Session;

constexpr std::chrono::milliseconds kShortestLease{100};
constexpr std::chrono::hours kLongestLease{1};

struct Share {
  redis::LeasedCap* cap = nullptr;
  std::weak_ptr<Session> session;
};

struct Shares {
  std::mutex mutex;
  std::map<std::string, Share> by_name;
};

Shares& shares();

// exit() does not destroy a SharedLimit that is on a stack.
void close_all() {
  std::vector<std::weak_ptr<Session>> sessions;
  {
    const std::lock_guard lock(shares().mutex);
    for (const auto& [name, share] : shares().by_name) {
      sessions.push_back(share.session);
    }
  }
  for (const std::weak_ptr<Session>& weak : sessions) {
    if (const std::shared_ptr<Session> session = weak.lock()) {
      session->close(Session::Afterwards::kOutagePermits);
    }
  }
}

// A child would otherwise use its parent's permits a second time.
void disown_all() {
  for (auto& [name, share] : shares().by_name) {
    if (share.cap != nullptr) {
      std::exchange(share.cap, nullptr)->disown();
    }
  }
  shares().mutex.unlock();
}

Shares& shares() {
  static Shares& instance = []() -> Shares& {
    std::atexit(close_all);
    pthread_atfork([] { shares().mutex.lock(); }, [] { shares().mutex.unlock(); }, disown_all);
    return *new Shares;
  }();
  return instance;
}

void validate(std::string_view resource, const ClusterOptions& options) {
  if (resource.empty()) {
    throw std::invalid_argument("a resource needs a name");
  }
  if (options.permits < 1) {
    throw std::invalid_argument("permits is required, and must be at least 1");
  }
  if (!options.outage_permits) {
    throw std::invalid_argument(
        "outage_permits is required: how many calls this process may run while it cannot reach "
        "Redis (0 admits none)");
  }
  if (*options.outage_permits < 0 || *options.outage_permits > options.permits) {
    throw std::invalid_argument("outage_permits must be from 0 to permits (" +
                                std::to_string(options.permits) + "), not " +
                                std::to_string(*options.outage_permits));
  }
  if (options.lease < kShortestLease || options.lease > kLongestLease) {
    throw std::invalid_argument("lease must be from 100 ms to 1 hour, not " +
                                std::to_string(options.lease.count()) + " ms");
  }
  if (options.key_prefix.empty()) {
    throw std::invalid_argument("key_prefix must not be empty");
  }
}

std::shared_ptr<Session> start_session(const std::string& name, const ClusterOptions& options) {
  validate(name, options);
  redis::Ledger ledger(name, options);

  const std::lock_guard lock(shares().mutex);
  Share& share = shares().by_name[name];
  const std::shared_ptr<Session> previous = share.session.lock();
  if (previous != nullptr && !previous->is_closed()) {
    return nullptr;
  }
  if (share.cap == nullptr) {
    share.cap = new redis::LeasedCap(name);
  }
  auto session = std::make_shared<Session>(name, options, std::move(ledger), *share.cap);
  session->start();
  share.session = session;
  if (previous != nullptr) {
    previous->supersede();
  }
  return session;
}

}  // namespace

SharedLimit::SharedLimit(std::shared_ptr<Session> session) noexcept
    : session_(std::move(session)) {}

SharedLimit& SharedLimit::operator=(SharedLimit&& other) noexcept {
  const SharedLimit replaced(std::exchange(session_, std::move(other.session_)));
  return *this;
}

SharedLimit::~SharedLimit() {
  if (session_ != nullptr) {
    session_->close(Session::Afterwards::kOutagePermits);
  }
}

ClusterStatus SharedLimit::status() const {
  return session_ != nullptr ? session_->status() : ClusterStatus();
}

void SharedLimit::unshare() {
  if (const std::shared_ptr<Session> session = std::exchange(session_, nullptr)) {
    session->close(Session::Afterwards::kOwnLimit);
  }
}

SharedLimit share_across_cluster(std::string_view resource, const ClusterOptions& options) {
  const std::string where = "vt::share_across_cluster: resource " + detail::quote(resource) + ": ";
  std::shared_ptr<Session> session;
  try {
    session = start_session(std::string(resource), options);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(where + error.what());
  }
  if (session == nullptr) {
    throw std::logic_error(where + "it is shared already; destroy the first vt::SharedLimit first");
  }
  session->wait_until_joined();
  return SharedLimit(std::move(session));
}

}  // namespace vt
