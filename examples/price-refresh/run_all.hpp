#pragma once

#include "job.hpp"

namespace refresh {

// Refreshes each of the job's URLs, `in_flight` at a time, and returns when all have ended.
void run_all(Job& job, int in_flight);

}  // namespace refresh
