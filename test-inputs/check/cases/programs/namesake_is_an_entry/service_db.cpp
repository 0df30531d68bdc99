// target: service
#include "net.hpp"

extern "C" int handle() { return query(); }
