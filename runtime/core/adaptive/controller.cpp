#include "adaptive/controller.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vt/log.hpp>

namespace vt::adaptive {
namespace {

// The latency to aim for, in baselines. It is also the most that one window multiplies a limit by.
constexpr double kTarget = 1.2;
// The least that one window multiplies a limit by, so that one stall does not close the resource.
constexpr double kDeepestCut = 0.5;

// A latency between these multiples of the baseline confirms it.
constexpr double kMatchBelow = 0.85;
constexpr double kMatchAbove = 1.1;

// The share of the calls in flight that each step of a probe keeps: from the settled limit, one
// step is enough to empty the queue.
constexpr double kProbeCut = 0.6;
// A step that leaves less than this share of the latency shows that there was a queue.
constexpr double kQueueDrained = 0.8;
// Scheduled probes are at least this many windows apart.
constexpr double kWindowsPerProbe = 32;

// Latency that stays this many baselines high for this many windows, in spite of cuts, may mean
// that the downstream itself has slowed. A probe tells.
constexpr double kSlow = 1.5;
constexpr int kSlowWindows = 4;

constexpr double kFailureCut = 0.9;
constexpr int kCautiousWindows = 10;

// The next multiple of a power of two seconds: processes whose windows differ still share probes.
double next_probe_time(double now, double window_duration) {
  const double period = std::exp2(std::ceil(std::log2(kWindowsPerProbe * window_duration)));
  return (std::floor(now / period) + 1) * period;
}

}  // namespace

void validate(std::string_view resource, const AdaptiveOptions& options) {
  const std::string where = "vt::set_adaptive: resource " + detail::quote(resource) + ": ";
  if (resource.empty()) {
    throw std::invalid_argument(where + "a resource needs a name");
  }
  if (options.min_limit < 1) {
    throw std::invalid_argument(where + "min_limit must be at least 1");
  }
  if (!(options.tolerated_failures >= 0 && options.tolerated_failures < 1)) {
    throw std::invalid_argument(where + "tolerated_failures must be at least 0 and below 1");
  }
}

Controller::Controller(int ceiling, const AdaptiveOptions& options)
    : options_(options), ceiling_(ceiling), limit_(ceiling) {}

// A limit that nothing has pushed below its ceiling moves with it.
void Controller::set_ceiling(int ceiling) {
  const bool was_at_ceiling = limit_ >= ceiling_;
  ceiling_ = ceiling;
  move_to(was_at_ceiling ? ceiling : limit_);
}

int Controller::limit() const {
  return bounded(probe_ ? std::min<double>(probe_->limit, limit_) : limit_);
}

int Controller::bounded(double limit) const {
  return static_cast<int>(std::min<double>(ceiling_, std::max<double>(options_.min_limit, limit)));
}

void Controller::move_to(double limit) {
  limit_ = std::min<double>(ceiling_, std::max<double>(options_.min_limit, limit));
}

void Controller::add(const Sample& sample) {
  const int before = limit();
  double latency = last_.latency;
  if (const std::optional<Summary> window = window_.add(sample)) {
    latency = window->latency;
    window_ = Window();
    on_window(*window, sample.ended_at);
  } else if (!probe_ && next_probe_at_ > 0 && sample.ended_at >= next_probe_at_) {
    next_probe_at_ = next_probe_time(sample.ended_at, last_.duration);
    if (wants_probe()) {
      start_probe();
    }
  }
  // After a large step, wait for the queue to reach its new length.
  if (std::abs(limit() - before) > before / 10) {
    window_ = Window(sample.ended_at + 2 * latency);
  }
}

void Controller::on_window(const Summary& window, double now) {
  if (window.failed_share > options_.tolerated_failures) {
    back_off(window);
    return;
  }
  first_failing_.reset();
  if (probe_) {
    continue_probe(window);
    return;
  }
  last_ = window;
  if (next_probe_at_ == 0) {
    next_probe_at_ = next_probe_time(now, window.duration);
  }
  if (baseline_ == 0) {
    start_probe();
  } else {
    follow_latency(window);
  }
}

// Failures only ever lower the limit. Their latency says nothing, so it is not used.
void Controller::back_off(const Summary& window) {
  limit_ = limit();
  probe_.reset();
  slow_windows_ = 0;
  cautious_windows_ = kCautiousWindows;
  if (!first_failing_) {
    first_failing_ = window;
  }
  // If a minority still fails with half the calls in flight, load is not the cause.
  const bool unrelated_to_load = window.failed_share < 0.5 &&
                                 window.in_flight <= first_failing_->in_flight / 2 &&
                                 window.failed_share > first_failing_->failed_share / 2;
  if (!unrelated_to_load) {
    move_to(std::clamp(window.served, limit_ * kDeepestCut, limit_ * kFailureCut));
  }
}

void Controller::follow_latency(const Summary& window) {
  if (window.latency < kMatchBelow * baseline_) {
    baseline_ = (baseline_ + window.latency) / 2;
    baseline_is_proven_ = false;
  }

  slow_windows_ = window.latency > kSlow * baseline_ ? slow_windows_ + 1 : 0;

  const double gradient = std::clamp(kTarget * baseline_ / window.latency, kDeepestCut, kTarget);
  double wanted = limit_ * gradient + 1;
  if (window.in_flight < limit_ / 2) {
    wanted = std::min(wanted, limit_);
  }
  if (cautious_windows_ > 0) {
    --cautious_windows_;
    wanted = std::min(wanted, limit_ + 1);
  }
  move_to(wanted);

  if (slow_windows_ >= kSlowWindows && limit_ <= window.in_flight + 1) {
    start_probe();
  }
}

bool Controller::matches_baseline(double latency) const {
  return latency >= kMatchBelow * baseline_ && latency <= kMatchAbove * baseline_;
}

// A probe holds calls back, so a resource that shows no sign of a queue is spared.
bool Controller::wants_probe() const {
  const bool limit_matters = last_.in_flight >= limit_ / 2 || limit_ < ceiling_;
  return !first_failing_ && limit_matters &&
         !(baseline_is_proven_ && matches_baseline(last_.latency));
}

void Controller::start_probe() {
  probe_ = Probe{.limit = bounded(std::min(last_.in_flight, limit_) * kProbeCut),
                 .latency_before = last_.latency};
  // With next to nothing in flight there is no queue of ours to drain: the window is the probe.
  if (last_.in_flight < options_.min_limit + 1) {
    continue_probe(last_);
  }
}

void Controller::continue_probe(const Summary& window) {
  if (matches_baseline(window.latency)) {
    baseline_ = (baseline_ + window.latency) / 2;
  } else if (window.latency < kQueueDrained * probe_->latency_before &&
             probe_->limit > options_.min_limit) {
    probe_ = Probe{.limit = bounded(probe_->limit * kProbeCut), .latency_before = window.latency};
    return;
  } else {
    baseline_ = window.latency;
  }
  baseline_is_proven_ = true;
  probe_.reset();

  if (last_.latency > kTarget * baseline_) {
    move_to(std::min(limit_, last_.in_flight * kTarget * baseline_ / last_.latency + 1));
  }
  slow_windows_ = 0;
}

}  // namespace vt::adaptive
