#include "net.hpp"

int retry(int n) { return n == 0 ? query() : retry(n - 1); }  // expect: unlimited-call
