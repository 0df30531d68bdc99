#pragma once

namespace vt::detail {

// Starts taking two cache lines from whichever core has them. `address` need not be valid.
// __builtin_prefetch would only share them, unless the compiler is told of a newer processor.
inline void prefetch_to_write(const void* address) noexcept {
  asm volatile("prefetchw (%0)\n\tprefetchw 64(%0)" : : "r"(address));
}

}  // namespace vt::detail
