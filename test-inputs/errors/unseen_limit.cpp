[[vt::semaphore_limit(1, "r")]] inline int shared();  // error: move the annotation to that header
#include "headers/unannotated.hpp"
