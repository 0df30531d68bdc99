#include "net.hpp"

int helper() { return query(); }
