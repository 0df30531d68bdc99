#include "net.hpp"

int forgotten() { return query(); }  // expect: unlimited-call nothing else in the program calls it
int main() {}
