int value();
template <class T> [[vt::semaphore_limit(1, "r"), vt::fallback(value)]] const T& call() { throw 0; }  // error: would dangle

int use() { return call<int>(); }
