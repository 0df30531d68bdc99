#include "http.hpp"

#include <algorithm>
#include <new>
#include <stdexcept>

namespace vt::config {

std::string url_encode(std::string_view text) {
  if (text.empty()) {
    return "";
  }
  const CurlText encoded(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())),
                         curl_free);
  if (encoded == nullptr) {
    throw std::bad_alloc();
  }
  return encoded.get();
}

bool is_header_safe(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char character) { return character < ' '; });
}

void HttpReply::expect_ok(std::string_view if_not_found, std::string_view if_refused) const {
  if (status == 200) {
    return;
  }
  std::string_view cause = "an unexpected reply";
  if (status == 404) {
    cause = if_not_found;
  } else if (is_refusal()) {
    cause = if_refused;
  } else if (status == 400) {
    cause = "the server refuses the request; a name in it may hold a character that it forbids";
  } else if (status == 429) {
    cause = "the server limits the rate of requests; raise interval";
  } else if (status / 100 == 3) {
    cause = "a redirect, which is not followed";
  } else if (status / 100 == 5) {
    cause = "the server reports a fault; its log has the cause";
  }
  throw std::runtime_error("HTTP " + std::to_string(status) + ": " + std::string(cause));
}

}  // namespace vt::config
