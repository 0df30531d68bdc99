#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vt::model {

inline constexpr int kMaxThreads = 4;

// Vector clocks over a block of memory. They follow the orders that the code asks for, not what
// x86-64 happens to give, so an acquire or release that is missing shows as a data race.
class HappensBefore {
 public:
  explicit HappensBefore(std::size_t bytes) : bytes_(bytes) {}

  // Everything so far comes before everything that follows.
  void join_all();

  // These return false on a data race.
  bool read(int thread, std::size_t offset, std::size_t size);
  bool write(int thread, std::size_t offset, std::size_t size);

  void atomic_load(int thread, std::size_t offset, std::memory_order order);
  void atomic_store(int thread, std::size_t offset, std::memory_order order);
  void atomic_update(int thread, std::size_t offset, std::memory_order order);

 private:
  using Clock = std::array<std::uint64_t, kMaxThreads>;

  struct Byte {
    Clock read{};
    Clock written{};
    Clock released{};  // What an acquire of the atomic that starts here learns.
  };

  void publish(int thread, std::size_t offset, std::memory_order order);

  std::array<Clock, kMaxThreads> threads_{};
  std::vector<Byte> bytes_;
};

}  // namespace vt::model
