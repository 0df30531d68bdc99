#include <string.h>

#include "vendor/vendor.hpp"

[[vt::semaphore_limit(2, "vendor")]] void vendor_log(const char* format, ...);
[[vt::semaphore_limit(2, "vendor")]] size_t strlen(const char*) noexcept;
template <class Value>
[[vt::semaphore_limit(2, "vendor")]] void vendor_template(Value);
[[vt::semaphore_limit(2, "vendor")]] inline void not_linked();
