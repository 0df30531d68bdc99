// target: tool
int read_row();
[[vt::semaphore_limit(4, "db", 100)]] static int load() { return read_row(); }
int main() { return load(); }
