extern "C" int http_get();

[[vt::semaphore_limit(8, "http", 100)]] int fetch() { return http_get(); }
int warm_up() { return http_get(); }
