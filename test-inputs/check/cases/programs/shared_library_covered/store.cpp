// target: store
#include "net.hpp"

int read_row() { return query(); }
