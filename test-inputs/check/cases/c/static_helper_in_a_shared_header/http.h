#ifdef __cplusplus
extern "C"
#endif
int curl_easy_perform(void* handle);

static inline int perform_twice(void* easy) { return curl_easy_perform(easy) && curl_easy_perform(easy); }
