// target: service
int read_row();
[[vt::semaphore_limit(4, "db", 100)]] int load() { return read_row(); }
int main() { return load(); }
