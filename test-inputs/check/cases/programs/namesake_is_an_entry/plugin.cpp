// target: plugin
#include "net.hpp"

extern "C" int handle() { return query(); }  // expect: unlimited-call is an entry
