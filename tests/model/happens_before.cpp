#include "happens_before.hpp"

#include <algorithm>
#include <functional>

namespace vt::model {
namespace {

template <class Clock>
void merge(Clock& into, const Clock& from) {
  std::ranges::transform(into, from, into.begin(), std::ranges::max);
}

template <class Clock>
bool precedes(const Clock& earlier, const Clock& later) {
  return std::equal(earlier.begin(), earlier.end(), later.begin(), std::less_equal());
}

}  // namespace

void HappensBefore::join_all() {
  Clock all{};
  for (const Clock& clock : threads_) {
    merge(all, clock);
  }
  for (int thread = 0; thread < kMaxThreads; ++thread) {
    threads_[thread] = all;
    ++threads_[thread][thread];
  }
}

bool HappensBefore::read(int thread, std::size_t offset, std::size_t size) {
  const Clock& now = threads_[thread];
  return std::all_of(&bytes_[offset], &bytes_[offset] + size, [&](Byte& byte) {
    byte.read[thread] = now[thread];
    return precedes(byte.written, now);
  });
}

bool HappensBefore::write(int thread, std::size_t offset, std::size_t size) {
  const Clock& now = threads_[thread];
  return std::all_of(&bytes_[offset], &bytes_[offset] + size, [&](Byte& byte) {
    byte.written[thread] = now[thread];
    return precedes(byte.written, now) && precedes(byte.read, now);
  });
}

void HappensBefore::atomic_load(int thread, std::size_t offset, std::memory_order order) {
  if (order != std::memory_order_relaxed && order != std::memory_order_release) {
    merge(threads_[thread], bytes_[offset].released);
  }
}

// A store ends the release sequence that an update would continue.
void HappensBefore::atomic_store(int thread, std::size_t offset, std::memory_order order) {
  bytes_[offset].released = {};
  publish(thread, offset, order);
}

void HappensBefore::atomic_update(int thread, std::size_t offset, std::memory_order order) {
  atomic_load(thread, offset, order);
  publish(thread, offset, order);
}

void HappensBefore::publish(int thread, std::size_t offset, std::memory_order order) {
  if (order >= std::memory_order_release) {
    merge(bytes_[offset].released, threads_[thread]);
    ++threads_[thread][thread];
  }
}

}  // namespace vt::model
