#include "load.hpp"

int main() { return load(); }
