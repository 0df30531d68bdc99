// interposed
#include "net.hpp"

int fetch() { return curl_easy_perform(); }
int load() { return query(); }  // expect: unlimited-call
