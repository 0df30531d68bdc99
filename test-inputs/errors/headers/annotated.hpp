#pragma once

[[vt::semaphore_limit(1, "r")]] inline void annotated() {}
