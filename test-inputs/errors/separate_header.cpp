// Another unit could include the second header alone, and inline its functions with no limit.
#include "headers/limits.hpp"
#include "headers/bodies.hpp"
// output: limits.hpp:1:3: error: 'in_line' is defined in a header, which other units can include without this limit
// output: limits.hpp:2:22: error: 'generic' is defined in a header
// output: limits.hpp:3:3: error: 'internal' is defined in a header
// output: limits.hpp:4:10: error: 'Whole::member' is defined in a header

[[vt::semaphore_limit(1, "r")]] inline int elsewhere();  // error: this inline function is not defined in this unit
class [[vt::semaphore_limit(1, "r")]] Elsewhere;         // error: this class is not defined in this unit
