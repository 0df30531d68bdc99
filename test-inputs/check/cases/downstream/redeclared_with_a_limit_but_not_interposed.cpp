#include "net.hpp"

extern "C" [[vt::semaphore_limit(8, "http", 100)]] int curl_easy_perform(void* handle);
int main() { return curl_easy_perform(); }  // expect: unlimited-call
