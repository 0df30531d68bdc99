#include "hooks/who_parks.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <mutex>
#include <span>
#include <string_view>

namespace vt::detail::hooks {
namespace {

struct Range {
  bool contains(std::uintptr_t address) const { return address >= begin && address < end; }

  std::uintptr_t begin;
  std::uintptr_t end;
};

constexpr std::array<std::string_view, 4> kUnparkable{"libabsl_synchronization.",
                                                      "libabsl_spinlock", "libgrpc", "libgpr."};

// Only ever appended to, so it is read without a lock.
constinit std::array<Range, 64> ranges{};

std::span<const Range> known_ranges() {
  return std::span(ranges).first(unparkable_library_count.load(std::memory_order_acquire));
}

bool is_known(std::uintptr_t address) {
  return std::ranges::any_of(known_ranges(),
                             [address](const Range& range) { return range.contains(address); });
}

int visit_library(dl_phdr_info* library, std::size_t /*size*/, void* allocator) {
  const std::string_view path = library->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  // libc's own waits are never hooked, and the executable has no name.
  if (name.empty() || name.starts_with("libc.so")) {
    return 0;
  }
  const bool listed = std::ranges::any_of(
      kUnparkable, [name](std::string_view prefix) { return name.starts_with(prefix); });
  for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    const std::uintptr_t begin = library->dlpi_addr + segment.p_vaddr;
    const Range code{begin, begin + segment.p_memsz};
    // A sanitizer's runtime is the allocator too, but it forwards everybody's calls.
    const bool allocates = code.contains(reinterpret_cast<std::uintptr_t>(allocator)) &&
                           name.find("san") == std::string_view::npos;
    const std::size_t count = known_ranges().size();
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0 && (listed || allocates) &&
        !is_known(begin) && count < ranges.size()) {
      ranges[count] = code;
      unparkable_library_count.store(count + 1, std::memory_order_release);
    }
  }
  return 0;
}

}  // namespace

constinit std::atomic<std::size_t> unparkable_library_count{0};

bool is_in_unparkable_library(const void* address) noexcept {
  return is_known(reinterpret_cast<std::uintptr_t>(address));
}

void find_libraries_that_must_not_park() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  dl_iterate_phdr(visit_library, dlsym(RTLD_DEFAULT, "malloc"));
}

}  // namespace vt::detail::hooks
