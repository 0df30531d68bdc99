#include "vendor/vendor.hpp"

namespace vendor {
[[vt::semaphore_limit(2, "vendor")]] int fetch(long number);
}
