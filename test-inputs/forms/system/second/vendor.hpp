#pragma once

[[vt::semaphore_limit(1, "r")]] inline int vendor_next() { return held("r"); }
