#include "net.hpp"

inline int fake() { return query(); }
