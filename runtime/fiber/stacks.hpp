#pragma once

#include <cstddef>
#include <vector>

namespace vt::detail {

// Large enough for the frames of common C libraries, which are built without stack probes.
inline constexpr std::size_t kGuardBytes = std::size_t{64} * 1024;

struct Stack {
  char* bottom = nullptr;  // The guard lies just below.
  std::size_t size = 0;

  char* top() const { return bottom + size; }
};

// One carrier's stacks. There is never one without a guard.
//
// Linux 6.13 can mark a guard inside a mapping. On older kernels each guard splits one, so the
// stacks of the whole process are held to what vm.max_map_count leaves room for.
class Stacks {
 public:
  explicit Stacks(std::size_t stack_size);
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  // Gives an empty Stack, with errno set, if the system has no room for another.
  Stack take() noexcept;

  // Returns its memory to the system, and keeps its addresses for take().
  void give_back(Stack stack) noexcept;

 private:
  bool add_slab() noexcept;
  std::size_t stride() const { return kGuardBytes + stack_size_; }

  std::size_t stack_size_;
  std::vector<char*> slabs_;
  std::size_t unused_in_slab_ = 0;  // Slots of the last slab that have no guard yet.
  std::size_t guarded_ = 0;
  std::vector<char*> free_;  // Has room for every stack, so giving one back cannot fail.
};

}  // namespace vt::detail
