#include "http.h"

[[vt::semaphore_limit(8, "http", 100)]] int fetch() { return http_get("/"); }
int main() { return fetch(); }
