#include <vt/vt.hpp>

using namespace std::chrono_literals;
[[vt::semaphore_limit(4, "db", 5s)]] void load() {}
[[vt::semaphore_limit(4, "db", vt::no_wait)]] void save() {}
void drop(vt::Resource& any) { auto permit = any.acquire(1s); }
