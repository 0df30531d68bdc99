int helper();
[[vt::semaphore_limit(4, "db", 100)]] int load() { return helper(); }
int main() { return load(); }
