#pragma once

[[vt::semaphore_limit(2, "declared")]] void declared();
