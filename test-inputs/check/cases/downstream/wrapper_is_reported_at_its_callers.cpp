#include "net.hpp"

[[vt::downstream("http")]] int get() { return curl_easy_perform(); }
int main() { return get(); }  // expect: unlimited-call 'get' can be called
