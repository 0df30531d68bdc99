// Reports the fibers of all the process's schedulers as one set of metrics.
#pragma once

namespace vt::detail {

class Crew;

void join_census(const Crew& crew);

// Its counts stay in the totals, so that those never fall.
void leave_census(const Crew& crew);

}  // namespace vt::detail
