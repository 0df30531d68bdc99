#include "net.hpp"

static int helper() { return query(); }  // expect: unlimited-call
[[vt::allow_unlimited("runs once")]] void migrate() { helper(); }
int main() { return helper(); }
