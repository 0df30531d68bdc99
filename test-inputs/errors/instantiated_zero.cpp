template <int N> [[vt::semaphore_limit(N, "r")]] void call() {}  // error: at least 1

void use() { call<0>(); }  // note: instantiated here
