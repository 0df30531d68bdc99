// target: service
#include "net.hpp"

int load() { return query(); }
