#include "net.hpp"

int main() { return curl_easy_perform(); }  // expect: unlimited-call without a limit
