#include "http.h"

#include <curl/curl.h>
#include <stdlib.h>

static size_t discard(char* data, size_t size, size_t count, void* class) { return size * count; }

int http_get(const char* url) {
  char* error = malloc(CURL_ERROR_SIZE);
  CURL* easy = curl_easy_init();
  curl_easy_setopt(easy, CURLOPT_URL, url);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, discard);
  const CURLcode code = curl_easy_perform(easy);
  curl_easy_cleanup(easy);
  free(error);
  return code;
}
