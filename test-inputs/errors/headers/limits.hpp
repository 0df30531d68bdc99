[[vt::semaphore_limit(1, "r")]] inline int in_line();
template <class T> [[vt::semaphore_limit(1, "r")]] int generic(T);
[[vt::semaphore_limit(1, "r")]] static int internal();
struct [[vt::semaphore_limit(1, "r")]] Whole;
