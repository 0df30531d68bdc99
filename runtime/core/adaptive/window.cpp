#include "adaptive/window.hpp"

namespace vt::adaptive {
namespace {

// A window lasts at least this long, and at least this many mean latencies.
constexpr double kShortestSeconds = 0.05;
constexpr double kShortestLatencies = 3;

// It then ends when it has enough calls, and its mean is known to within this standard error.
constexpr double kEnoughCalls = 30;
constexpr double kStandardError = 0.03;

// Sparse or very uneven calls end it with less certainty, once it has lasted this long.
constexpr double kLongSeconds = 2;
constexpr double kLongLatencies = 30;
constexpr double kFewestCalls = 10;

}  // namespace

std::optional<Summary> Window::add(const Sample& sample) {
  if (sample.ended_at < opens_at_) {
    return std::nullopt;
  }
  if (calls_ == 0) {
    first_end_ = sample.ended_at;
  }
  calls_ += 1;
  in_flight_sum_ += sample.in_flight;
  held_sum_ += sample.latency;
  if (!sample.failed) {
    successes_ += 1;
    latency_sum_ += sample.latency;
    latency_squares_ += sample.latency * sample.latency;
  }

  const double duration = sample.ended_at - first_end_;
  if (!is_complete(duration)) {
    return std::nullopt;
  }
  return Summary{.duration = duration,
                 .latency = successes_ > 0 ? latency_sum_ / successes_ : 0,
                 .in_flight = in_flight_sum_ / calls_,
                 .served = latency_sum_ / duration,
                 .failed_share = 1 - successes_ / calls_};
}

bool Window::is_complete(double duration) const {
  const double mean = successes_ > 0 ? latency_sum_ / successes_ : held_sum_ / calls_;
  if (calls_ < kFewestCalls || duration < kShortestSeconds ||
      duration < kShortestLatencies * mean) {
    return false;
  }
  if (duration >= kLongSeconds && duration >= kLongLatencies * mean) {
    return true;
  }
  if (calls_ < kEnoughCalls) {
    return false;
  }
  if (successes_ < calls_ / 2) {
    return true;
  }
  const double variance = latency_squares_ / successes_ - mean * mean;
  return variance / successes_ <= kStandardError * kStandardError * mean * mean;
}

}  // namespace vt::adaptive
