#include "net.hpp"

static inline int helper() { return query(); }
