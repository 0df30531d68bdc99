#include "tally.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "report.hpp"

namespace refresh {
namespace {

constexpr Seconds kFirstBucket(1e-6);
constexpr double kGrowth = 1.01;
constexpr long kMessagesShown = 20;

}  // namespace

Tally::Tally(std::string failed_path)
    : failed_path_(std::move(failed_path)), failed_file_(failed_path_) {
  if (!failed_file_) {
    throw std::system_error(errno, std::generic_category(), failed_path_);
  }
}

void Tally::add_success(Seconds latency) {
  const double steps = std::log(std::max(1.0, latency / kFirstBucket)) / std::log(kGrowth);
  ++latencies_[std::min(static_cast<std::size_t>(std::ceil(steps)), latencies_.size() - 1)];
  ++succeeded_;
}

void Tally::add_failure(const std::string& url, const std::string& message) {
  const std::lock_guard lock(mutex_);
  failed_file_ << url << '\n' << std::flush;
  if (++failed_ <= kMessagesShown) {
    print_message(message);
  } else if (failed_ == kMessagesShown + 1) {
    print_message("Further failures are only saved, in " + failed_path_);
  }
}

void Tally::require_failures_saved() {
  const std::lock_guard lock(mutex_);
  if (!failed_file_) {
    throw std::runtime_error(failed_path_ + " could not be written, so it lacks some failed URLs");
  }
}

Seconds Tally::percentile(double share) const {
  const auto wanted = static_cast<long>(std::ceil(share * static_cast<double>(succeeded_)));
  std::size_t bucket = 0;
  for (long seen = latencies_[0]; seen < wanted; seen += latencies_[bucket]) {
    ++bucket;
  }
  return kFirstBucket * std::pow(kGrowth, bucket);
}

}  // namespace refresh
