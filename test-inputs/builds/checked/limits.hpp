#include "vendor.h"

extern "C" [[vt::semaphore_limit(8, "http", 100)]] int curl_easy_perform(void* handle);
extern "C" [[vt::semaphore_limit(4, "db", 100)]] int vendor_query();
