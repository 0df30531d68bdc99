#include "demand.hpp"

#include <algorithm>
#include <utility>

namespace vt::redis {
namespace {

long long callers(const Stats& stats) {
  return static_cast<long long>(stats.in_use) + stats.waiting;
}

}  // namespace

void Demand::sample(const Stats& stats) {
  peak_ = std::max(peak_, callers(stats));
}

bool Demand::has_ended(const Stats& stats) const {
  return callers(stats) == 0 && stats.admitted != admitted_;
}

int Demand::take(const Stats& stats, int room, bool was_short, bool scarce) {
  const bool served = std::exchange(admitted_, stats.admitted) != stats.admitted;
  const auto rejected =
      static_cast<long long>(stats.rejected - std::exchange(rejected_, stats.rejected));
  const long long peak = std::exchange(peak_, 0);

  long long need = callers(stats);
  if (!scarce) {
    // Calls too brief for any sample to see still need one permit.
    need = std::max({need, peak, served ? 1LL : 0LL});
  }
  // Rejected callers are in no queue, and may be one caller retrying: ask for double at most.
  if (was_short) {
    need = std::max(need, stats.limit + std::max(1LL, std::min<long long>(rejected, stats.limit)));
  }

  // Otherwise a process whose callers come rarely and do not wait would never have a permit ready.
  if (served) {
    unserved_until_ = {};
  } else if (was_short) {
    unserved_until_ = boot_time() + patience_;
  }
  if (boot_time() < unserved_until_) {
    need = std::max(need, 1LL);
  }
  return static_cast<int>(std::min<long long>(need, room));
}

}  // namespace vt::redis
