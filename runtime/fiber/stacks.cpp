#include "stacks.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <new>

namespace vt::detail {
namespace {

constexpr std::size_t kPageBytes = 4096;
constexpr std::size_t kStacksPerSlab = 64;
constexpr int kMadviseGuardInstall = 102;  // MADV_GUARD_INSTALL, which older headers lack.

char* map(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<char*>(memory);
}

// How guards are made in this process.
class Guards {
 public:
  static Guards& instance() {
    static Guards guards;
    return guards;
  }

  bool install(char* guard) {
    if (lightweight_) {
      return madvise(guard, kGuardBytes, kMadviseGuardInstall) == 0;
    }
    errno = ENOMEM;
    if (room_.fetch_sub(1) > 0 && mprotect(guard, kGuardBytes, PROT_NONE) == 0) {
      return true;
    }
    room_.fetch_add(1);
    return false;
  }

  void forget(std::size_t count) { room_.fetch_add(static_cast<long>(count)); }

 private:
  Guards() {
    if (char* probe = map(kPageBytes)) {
      lightweight_ = madvise(probe, kPageBytes, kMadviseGuardInstall) == 0;
      munmap(probe, kPageBytes);
    }
    if (!lightweight_) {
      room_ = spare_mappings() / 2;
    }
  }

  // An eighth of the limit is left for malloc, threads and libraries, which crash without it.
  static long spare_mappings() {
    long limit = 65530;  // The kernel's default.
    std::ifstream("/proc/sys/vm/max_map_count") >> limit;
    std::ifstream maps("/proc/self/maps");
    return limit - limit / 8 - std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
  }

  bool lightweight_ = false;
  std::atomic<long> room_{0};  // For guards that split a mapping.
};

}  // namespace

Stacks::Stacks(std::size_t stack_size)
    : stack_size_((stack_size + kPageBytes - 1) / kPageBytes * kPageBytes) {}

Stacks::~Stacks() {
  for (char* slab : slabs_) {
    munmap(slab, kStacksPerSlab * stride());
  }
  if (guarded_ != 0) {
    Guards::instance().forget(guarded_);
  }
}

bool Stacks::add_slab() noexcept {
  try {
    if (slabs_.size() == slabs_.capacity()) {
      free_.reserve(2 * (slabs_.size() + 1) * kStacksPerSlab);
      slabs_.reserve(2 * (slabs_.size() + 1));
    }
  } catch (const std::bad_alloc&) {
    errno = ENOMEM;
    return false;
  }
  char* slab = map(kStacksPerSlab * stride());
  if (slab == nullptr) {
    return false;
  }
  // A huge page would make every stack that it covers resident in full.
  madvise(slab, kStacksPerSlab * stride(), MADV_NOHUGEPAGE);
  slabs_.push_back(slab);
  unused_in_slab_ = kStacksPerSlab;
  return true;
}

Stack Stacks::take() noexcept {
  if (!free_.empty()) {
    const Stack stack{free_.back(), stack_size_};
    free_.pop_back();
    return stack;
  }
  if (unused_in_slab_ == 0 && !add_slab()) {
    return {};
  }
  char* guard = slabs_.back() + (unused_in_slab_ - 1) * stride();
  if (!Guards::instance().install(guard)) {
    return {};
  }
  --unused_in_slab_;
  ++guarded_;
  return {guard + kGuardBytes, stack_size_};
}

void Stacks::give_back(Stack stack) noexcept {
  madvise(stack.bottom, stack.size, MADV_DONTNEED);
  free_.push_back(stack.bottom);
}

}  // namespace vt::detail
