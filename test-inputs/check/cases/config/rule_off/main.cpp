#include "net.hpp"

[[vt::semaphore_limit(4, "db")]] int load() { return query(); }
