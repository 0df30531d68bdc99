int curl_easy_perform(void* handle);

int http_get(void) { return curl_easy_perform(0); }  // expect: unlimited-call to 'warm_up'
