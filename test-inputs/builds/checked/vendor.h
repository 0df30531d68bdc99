// A library that this project does not compile.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

int curl_easy_perform(void* handle);
int vendor_query(void);

#ifdef __cplusplus
}
#endif
