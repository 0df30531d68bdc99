#include "ledger.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <random>
#include <stdexcept>

namespace vt::redis {
namespace {

constexpr const char* kScript =
#include "renew.lua.inc"
    ;

// The host and process are there for whoever reads the keys; the rest makes it unique.
std::string new_member_id() {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size() - 1);
  std::random_device random;
  return std::string(host.data()) + ':' + std::to_string(getpid()) + ':' +
         std::to_string(std::uniform_int_distribution<std::uint64_t>()(random));
}

}  // namespace

Ledger::Ledger(std::string_view resource, const ClusterOptions& options)
    : address_(address_of(options)),
      total_(options.permits),
      lease_(options.lease),
      id_(new_member_id()) {
  for (const char* part : {"state", "expiries", "totals", "needs", "grants", "turns"}) {
    keys_.push_back(options.key_prefix + ":v1:{" + std::string(resource) + "}:" + part);
  }
}

Grant Ledger::renew(const Report& report) {
  try {
    const bool new_connection = !connection_;
    if (new_connection) {
      // Two attempts can time out after the longest pace, and still leave time on the lease.
      connection_.emplace(address_, lease_ / 5);
      script_digest_ = connection_->call({"SCRIPT", "LOAD", kScript}).text;
    }
    return run_script(report, new_connection);
  } catch (...) {
    connection_.reset();
    throw;
  }
}

Grant Ledger::run_script(const Report& report, bool new_connection) {
  using std::to_string;
  std::vector<std::string> command{"EVALSHA", script_digest_, to_string(keys_.size())};
  command.insert(command.end(), keys_.begin(), keys_.end());
  command.insert(command.end(),
                 {id_, to_string(++sequence_), to_string(report.on_lease ? answered_ : 0),
                  to_string(lease_.count()), to_string(total_), to_string(report.cap),
                  to_string(report.holding), to_string(report.need), to_string(report.room),
                  report.leaving ? "1" : "0", new_connection ? "1" : "0"});

  const std::vector<long long> numbers = connection_->call(command).numbers;
  const auto is_count = [](long long number) { return number >= 0 && number <= INT_MAX; };
  if (numbers.size() != 6 || !std::ranges::all_of(numbers, is_count) || numbers[0] > report.room) {
    throw std::runtime_error("the answer is not that of the lease script");
  }
  answered_ = sequence_;
  return {.permits = static_cast<int>(numbers[0]),
          .total = static_cast<int>(numbers[1]),
          .processes = static_cast<int>(numbers[2]),
          .pace = std::chrono::milliseconds(numbers[3]),
          .recovering = numbers[4] != 0,
          .scarce = numbers[5] != 0};
}

}  // namespace vt::redis
