#include <curl/curl.h>

void use(CURLM* multi, int* running) {
  CURL* easy = curl_easy_init();
  curl_easy_setopt(easy, CURLOPT_URL, "");
  curl_easy_perform(easy);             // expect: unlimited-call
  curl_multi_perform(multi, running);  // expect: unlimited-call
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, running);
  curl_easy_cleanup(easy);
}
