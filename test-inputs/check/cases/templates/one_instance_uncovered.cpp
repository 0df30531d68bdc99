#include "net.hpp"

template <class T>
int load_as() { return query(); }  // expect: unlimited-call
[[vt::semaphore_limit(4, "db", 100)]] int load() { return load_as<int>(); }
int main() { return load_as<char>() + load_as<long>(); }
