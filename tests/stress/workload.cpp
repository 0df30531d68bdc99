#include "workload.hpp"

#include <cstdlib>
#include <iostream>
#include <utility>
#include <vector>

#include "support/eventually.hpp"

namespace vt::soak {
namespace {

constexpr std::int64_t kOneAllowed = std::int64_t{1} << 32;
constexpr long long kShortTimeout = woven::timeout(std::chrono::microseconds(200));

}  // namespace

void require(bool holds, const char* problem) {
  if (!holds) {
    std::cout << "FAILED: " << problem << '\n' << std::flush;
    std::abort();
  }
}

Downstream::Visit::Visit(Downstream& downstream) : downstream_(downstream) {
  const std::int64_t occupancy = ++downstream.occupancy_;
  require(occupancy % kOneAllowed <= occupancy / kOneAllowed, "over the limit");
  ++downstream.bodies;
}

Downstream::Downstream(const char* name, int widest)
    : resource(define_resource(name, widest)),
      sites{{{name, widest, woven::kForever, "patient"},
             {name, widest, kShortTimeout, "hasty"},
             {name, widest, woven::kNoWait, "impatient"}}},
      widest_(widest),
      limit_(widest),
      occupancy_(widest * kOneAllowed) {
  control::attach(resource, control::TapSlot::kMetrics, *this);
}

void Downstream::resize(Random& random) {
  change_limit(static_cast<int>(random() % (widest_ + 1)));
}

void Downstream::change_limit(int limit) {
  const std::int64_t growth = (limit - std::exchange(limit_, limit)) * kOneAllowed;
  if (growth > 0) {
    occupancy_ += growth;
  }
  resource.set_limit(limit);
  if (growth < 0) {
    require(test::eventually([&] { return resource.stats().in_use <= limit; }),
            "a shrink never drained: a permit or a wake-up was lost");
    occupancy_ += growth;
  }
}

void Downstream::audit() {
  const Stats stats = resource.stats();
  std::cout << resource.name() << ": " << stats.admitted << " admitted (" << queued_
            << " after a wait), " << stats.timed_out << " timed out, " << stats.cancelled
            << " cancelled, " << stats.queue_full << " found the queue full\n";
  require(stats.in_use == 0 && stats.waiting == 0, "a permit or a waiter was left behind");
  require(stats.admitted + stats.rejected == attempts, "an attempt was not counted exactly once");
  require(stats.admitted >= bodies && stats.admitted <= bodies + destroyed,
          "admissions and bodies differ");
  std::vector<Permit> permits;
  while (Permit permit = resource.try_acquire()) {
    permits.push_back(std::move(permit));
  }
  require(std::cmp_equal(permits.size(), limit_), "a permit was lost or made up");
}

Random Workload::random_for(Kind kind, unsigned index) const {
  std::seed_seq seeds{seed_, static_cast<unsigned>(kind), index};
  return Random(seeds);
}

Call Workload::next_call(Random& random) {
  Downstream& downstream = one_in(16, random) ? narrow : wide;
  ++downstream.attempts;
  const std::size_t patience = one_in(8, random) ? 1 : one_in(64, random) ? 2 : 0;
  Call call{.downstream = downstream,
            .site = downstream.sites[patience],
            .stop = {},
            .yields = one_in(8, random),
            .nests = one_in(16, random),
            .fails = one_in(128, random)};
  if (one_in(16, random)) {
    const std::lock_guard lock(mutex_);
    call.stop = stop_.get_token();
  }
  return call;
}

void Workload::cancel_some() {
  std::stop_source old;
  {
    const std::lock_guard lock(mutex_);
    old.swap(stop_);
  }
  old.request_stop();
}

}  // namespace vt::soak
