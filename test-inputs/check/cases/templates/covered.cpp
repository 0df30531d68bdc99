#include "net.hpp"

template <class T>
int load_as() { return query(); }
[[vt::semaphore_limit(4, "db", 100)]] int load() { return load_as<int>() + load_as<char>(); }
