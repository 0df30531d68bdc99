#include <vt/vt.hpp>

[[vt::semaphore_limit(4, "db")]] void load() {}              // expect: no-timeout
[[vt::semaphore_limit(4, "db", 0)]] void save() noexcept {}  // expect: no-timeout vt::fallback
void drop(vt::Resource& any) { auto permit = any.acquire(); }  // expect: no-timeout
