#include "vendor.h"

int legacy_fetch(void) { return curl_easy_perform(0); }
