template <class T> struct future {};
template <class F> [[vt::semaphore_limit(1, "r")]] auto call(F f) { return f(); }  // error: returns a future

void use() { call([] { return future<int>(); }); }
