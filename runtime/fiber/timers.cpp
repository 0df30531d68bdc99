#include "timers.hpp"

#include <algorithm>
#include <bit>

namespace vt::detail {

void Timers::add(Timer& timer, Deadline deadline) {
  timer.deadline = deadline;
  earliest_ = empty() ? deadline : std::min(earliest_, deadline);

  // The tightest fit, which leaves the other lanes to shorter timeouts; else an empty lane.
  int chosen = std::countr_one(used_lanes_);
  Deadline tightest = Deadline::min();
  for (unsigned rest = used_lanes_; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    const Deadline latest = lanes_[lane].latest;
    if (latest <= deadline && latest > tightest) {
      tightest = latest;
      chosen = lane;
    }
  }
  timer.lane = chosen;
  if (chosen == kTree) {
    tree_.insert(timer);
    return;
  }
  lanes_[chosen].timers.push_back(timer);
  lanes_[chosen].latest = deadline;
  used_lanes_ |= 1U << chosen;
}

Timer* Timers::due(Deadline now) {
  if (now < earliest_) {
    return nullptr;
  }
  Timer* first = tree_.empty() ? nullptr : &*tree_.begin();
  for (unsigned rest = used_lanes_; rest != 0; rest &= rest - 1) {
    Timer* front = lanes_[std::countr_zero(rest)].timers.front();
    if (first == nullptr || *front < *first) {
      first = front;
    }
  }
  earliest_ = first == nullptr ? kNever : first->deadline;
  return earliest_ <= now ? first : nullptr;
}

}  // namespace vt::detail
