#include "net.hpp"

int load() { return query(); }  // expect: unlimited-call
int main() { return load(); }
