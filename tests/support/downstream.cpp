#include "support/downstream.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/loopback.hpp"

namespace vt::test {

using Seconds = std::chrono::duration<double>;

Downstream::Downstream(std::chrono::milliseconds service_time, int capacity)
    : service_time_(service_time), server_([this](int fd) { serve(fd); }) {
  set_capacity(capacity);
}

void Downstream::set_capacity(int capacity) {
  const std::lock_guard lock(mutex_);
  pool_.set_capacity(capacity, advance(lock));
}

// Brings the record up to the present, which it returns.
double Downstream::advance(const std::lock_guard<std::mutex>& /*held*/) {
  const double before = std::exchange(now_, Seconds(Clock::now() - started_).count());
  if (const double passed = now_ - before; passed > 0) {
    record_.seconds += passed;
    record_.mean_inside += (record_.inside - record_.mean_inside) * passed / record_.seconds;
  }
  return now_;
}

Downstream::Record Downstream::record() {
  const std::lock_guard lock(mutex_);
  advance(lock);
  return record_;
}

Downstream::Record Downstream::reset() {
  const std::lock_guard lock(mutex_);
  advance(lock);
  Record fresh;
  fresh.inside = fresh.peak = record_.inside;
  fresh.inside_of = fresh.peak_of = record_.inside_of;
  return std::exchange(record_, std::move(fresh));
}

// A request is one byte, the client's number. The answer is the same byte.
void Downstream::serve(int fd) {
  unsigned char client = 0;
  while (recv(fd, &client, 1, 0) == 1) {
    double arrived = 0;
    double end = 0;
    {
      const std::lock_guard lock(mutex_);
      arrived = advance(lock);
      end = pool_.serve(arrived, service_time_.count());
      record_.peak = std::max(record_.peak, ++record_.inside);
      record_.peak_of.at(client) =
          std::max(record_.peak_of.at(client), ++record_.inside_of[client]);
    }
    std::this_thread::sleep_until(started_ + Seconds(end));
    {
      const std::lock_guard lock(mutex_);
      record_.latencies.push_back(advance(lock) - arrived);
      --record_.inside;
      --record_.inside_of[client];
      ++record_.served_of[client];
    }
    send(fd, &client, 1, MSG_NOSIGNAL);
  }
}

DownstreamClient::DownstreamClient(int port, int client)
    : fd_(connect_to(port)), client_(static_cast<unsigned char>(client)) {}

DownstreamClient::~DownstreamClient() {
  close(fd_);
}

void DownstreamClient::call() const {
  unsigned char answer = 0;
  if (send(fd_, &client_, 1, MSG_NOSIGNAL) != 1 || recv(fd_, &answer, 1, 0) != 1) {
    throw std::runtime_error("the downstream is gone");
  }
}

double quantile(std::vector<double> values, double share) {
  if (values.empty()) {
    return 0;
  }
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace vt::test
