// output: vt::fallback cannot be called with the arguments of the limited function
// output: template_fallback.cpp:5:
void other(int, int);

template <class T> [[vt::semaphore_limit(1, "r"), vt::fallback(other)]] void call(T) {}  // error: too few arguments

void use() { call(1); }
