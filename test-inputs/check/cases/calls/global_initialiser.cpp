#include "net.hpp"

int version = query();  // expect: unlimited-call
