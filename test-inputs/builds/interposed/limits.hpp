#pragma once

#include <vt/vt.hpp>

#include "vendor/vendor.hpp"

namespace vendor {
inline namespace v2 {

constexpr int kPermits = 4;

inline Ticket refuse(Ticket, int (*)(int), const char*) {
  return Ticket(-1);
}

[[vt::semaphore_limit(kPermits, "vendor", vt::no_wait), vt::fallback(refuse)]]
Ticket fetch(Ticket, int (*)(int), const char[]);

}  // namespace v2
}  // namespace vendor
