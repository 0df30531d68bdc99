#ifndef GUARDED_HPP
#define GUARDED_HPP
[[vt::semaphore_limit(1, "r")]] void declared();
#endif
