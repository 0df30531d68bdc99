#pragma once
#ifdef __cplusplus
extern "C" {
#endif
int http_get(const char* url);
#ifdef __cplusplus
}
#endif
