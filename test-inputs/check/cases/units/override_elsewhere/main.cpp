#include "store.hpp"

int peek(Store& store) { return store.load(); }
