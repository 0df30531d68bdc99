#include "net.hpp"

[[vt::semaphore_limit(8, "http", 100)]] int fetch() { return curl_easy_perform(); }
int main() { return fetch(); }
