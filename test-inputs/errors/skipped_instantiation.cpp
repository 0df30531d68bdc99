// The instantiation is in a body that has nothing else for the tool.
#include "headers/dangling.hpp"
// output: which would dangle

int call() { return Table<int>::find(1); }
