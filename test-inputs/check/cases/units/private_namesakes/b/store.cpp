#include "net.hpp"

static int helper() { return query(); }  // expect: unlimited-call
