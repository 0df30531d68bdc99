#pragma once

[[vt::semaphore_limit(2, "db")]] void query();
[[vt::semaphore_limit(2, "db")]] void never_defined();
