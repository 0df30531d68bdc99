// target: service
extern "C" int handle();
[[vt::semaphore_limit(4, "db", 100)]] int serve() { return handle(); }
int main() { return serve(); }
