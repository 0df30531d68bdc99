// Gathers samples until their mean latency can be trusted.
#pragma once

#include <optional>

namespace vt::adaptive {

// One finished call. Times are in seconds.
struct Sample {
  double ended_at;  // Since the Unix epoch, so that processes agree on when to probe.
  double latency;
  int in_flight;  // When it was admitted, itself included.
  bool failed;
};

// What a window of calls showed.
struct Summary {
  double duration = 0;
  double latency = 0;    // The mean of the calls that succeeded, or 0 if none did.
  double in_flight = 0;  // The mean that calls found.
  double served = 0;     // The mean number in flight of the calls that succeeded.
  double failed_share = 0;
};

class Window {
 public:
  // Calls that end before `opens_at` are left out: they ran under an earlier limit.
  explicit Window(double opens_at = 0) : opens_at_(opens_at) {}

  // Gives the summary once the window is complete.
  std::optional<Summary> add(const Sample& sample);

 private:
  bool is_complete(double duration) const;

  double opens_at_;
  double first_end_ = 0;
  double calls_ = 0;
  double successes_ = 0;
  double in_flight_sum_ = 0;
  double held_sum_ = 0;  // Of all calls. The next two are of successes.
  double latency_sum_ = 0;
  double latency_squares_ = 0;
};

}  // namespace vt::adaptive
