#include "vendor.h"

int main() { return curl_easy_perform(nullptr) + vendor_query(); }
