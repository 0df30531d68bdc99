#include "driver.h"

int curl_easy_perform(void* handle);

static int open_http(void) { return curl_easy_perform(0); }
static int send_http(int bytes) { return curl_easy_perform(&bytes); }

const driver http_driver = {.send = send_http, .hooks = {open_http}, .name = "http"};
