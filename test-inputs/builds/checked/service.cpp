#include "vendor.h"

extern "C" int legacy_fetch();

int main() { return legacy_fetch() + curl_easy_perform(nullptr) + vendor_query(); }
