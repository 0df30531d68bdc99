#include <vt/vt.hpp>

[[vt::semaphore_limit(4, "db", 100)]] void load() {}
int main() { vt::define_resource("db", 9); }  // expect: conflicting-limit
