// interposed
#include "net.hpp"

int main() { return curl_easy_perform(); }
