#pragma once

#include <array>
#include <boost/intrusive/set.hpp>
#include <vt/detail/deadline.hpp>
#include <vt/detail/list.hpp>

namespace vt::detail {

class Fiber;

struct Timer {
  static constexpr int kUnset = -1;

  bool is_set() const { return lane != kUnset; }
  bool operator<(const Timer& other) const { return deadline < other.deadline; }

  Deadline deadline{};
  Links<Timer> links;
  Fiber* fiber = nullptr;
  int lane = kUnset;
  boost::intrusive::set_member_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>
      tree_hook;
};

// One carrier's timers.
//
// Programs use a few timeouts many times over, and equal timeouts expire in the order they were
// set. So a timer joins the back of a lane that it leaves sorted, in O(1). Only one that fits no
// lane goes into a tree.
class Timers {
 public:
  bool empty() const { return used_lanes_ == 0 && tree_.empty(); }

  // No timer is due before this. It may be early, after a removal.
  Deadline earliest() const { return empty() ? kNever : earliest_; }

  void add(Timer& timer, Deadline deadline);

  void remove(Timer& timer) {
    if (timer.lane == kTree) [[unlikely]] {
      tree_.erase(tree_.iterator_to(timer));
    } else {
      auto& timers = lanes_[timer.lane].timers;
      timers.remove(timer);
      if (timers.empty()) {
        used_lanes_ &= ~(1U << timer.lane);
      }
    }
    timer.lane = Timer::kUnset;
  }

  // The earliest timer if it is due, which stays set, and otherwise null.
  Timer* due(Deadline now);

 private:
  static constexpr int kLanes = 8;
  static constexpr int kTree = kLanes;

  struct Lane {
    List<Timer, &Timer::links> timers;
    Deadline latest{};
  };

  using TreeHook =
      boost::intrusive::member_hook<Timer, decltype(Timer::tree_hook), &Timer::tree_hook>;

  unsigned used_lanes_ = 0;  // A bit for each lane that is not empty.
  Deadline earliest_ = kNever;
  std::array<Lane, kLanes> lanes_;
  boost::intrusive::multiset<Timer, TreeHook> tree_;
};

}  // namespace vt::detail
