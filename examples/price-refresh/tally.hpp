#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <fstream>
#include <mutex>
#include <string>

namespace refresh {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// How the items have fared, in memory that does not grow with their number. For any thread.
class Tally {
 public:
  // Empties the file that failed URLs are saved to, or throws.
  explicit Tally(std::string failed_path);

  void add_success(Seconds latency);

  // Saves the URL at once, and prints the first few messages.
  void add_failure(const std::string& url, const std::string& message);

  // Throws if some failed URL could not be saved.
  void require_failures_saved();

  long succeeded() const { return succeeded_; }
  long failed() const { return failed_; }
  Seconds elapsed() const { return Clock::now() - start_; }

  // The latency that `share` of the successes did not exceed, to within 1%.
  Seconds percentile(double share) const;

 private:
  const Clock::time_point start_ = Clock::now();
  std::atomic<long> succeeded_{0};
  std::atomic<long> failed_{0};
  std::array<std::atomic<long>, 2400> latencies_{};  // Each bucket ends 1% later than the last.

  const std::string failed_path_;
  std::mutex mutex_;  // Guards the file.
  std::ofstream failed_file_;
};

}  // namespace refresh
