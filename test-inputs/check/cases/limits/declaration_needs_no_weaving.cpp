// unwoven

[[vt::semaphore_limit(4, "db", 100)]] int load();
int main() { return load(); }
