// A C compiler would only warn.
[[vt::semaphore_limit(2, "db")]] int main(void) {}
