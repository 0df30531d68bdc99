#include "net.hpp"

#define RUN() query()
int main() { return RUN(); }  // expect: unlimited-call
