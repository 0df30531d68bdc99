// target: service
int load();
[[vt::semaphore_limit(4, "db", 100)]] int serve() { return load(); }
int main() { return serve(); }
