#pragma once

[[vt::semaphore_limit(2, "db")]] inline void inlined() {}
