#pragma once

[[vt::semaphore_limit(3, "db")]] int query();
