#include "more_limits.hpp"

void ping() {
  vendor_ping();
}
