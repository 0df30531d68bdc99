template <class T>
[[vt::semaphore_limit(1, "r")]] int size(T);  // note: the limit is here
template <>
constexpr int size(char) { return 1; }  // error: 'size' has the limit of its template, and so cannot be constexpr
