// standards: 17
// A bare attribute needs no header, even with a fallback in a template.
template <class T> T other(T value) { return value; }
template <class T> [[vt::semaphore_limit(1, "r"), vt::fallback(other)]] T generic(T) { return 0; }
[[vt::semaphore_limit(1, "r", 10)]] int main() { return generic(1); }
