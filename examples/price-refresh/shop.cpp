#include "shop.hpp"

#include <curl/curl.h>

#include <new>
#include <stdexcept>
#include <vt/vt.hpp>

namespace refresh {
namespace {

constexpr std::size_t kLargestPage = std::size_t{4} << 20;

// Taking fewer bytes than were offered makes libcurl fail with CURLE_WRITE_ERROR.
std::size_t append(const char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
  auto& page = *static_cast<std::string*>(target);
  if (page.size() + size > kLargestPage) {
    return 0;
  }
  page.append(bytes, size);
  return size;
}

}  // namespace

// An easy handle, which keeps its connection open between requests and reopens it when need be.
class Shop::Connection {
 public:
  struct Response {
    CURLcode result = CURLE_OK;
    long status = 0;
    std::string page;
  };

  explicit Connection(std::chrono::seconds timeout) {
    if (curl_ == nullptr) {
      throw std::bad_alloc();
    }
    curl_easy_setopt(curl_.get(), CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl_.get(), CURLOPT_TIMEOUT, static_cast<long>(timeout.count()));
    curl_easy_setopt(curl_.get(), CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl_.get(), CURLOPT_MAXCONNECTS, 1L);
    curl_easy_setopt(curl_.get(), CURLOPT_WRITEFUNCTION, append);
  }

  Response get(const std::string& url) {
    Response response;
    curl_easy_setopt(curl_.get(), CURLOPT_WRITEDATA, &response.page);
    response.result = curl_easy_setopt(curl_.get(), CURLOPT_URL, url.c_str());
    if (response.result == CURLE_OK) {
      response.result = curl_easy_perform(curl_.get());  // The fiber parks in here.
      curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &response.status);
    }
    return response;
  }

 private:
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
};

Shop::Shop(int max_requests, std::chrono::seconds timeout) : timeout_(timeout) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  vt::define_resource(kResource, kUsualRequests).set_limit(max_requests);
}

Shop::~Shop() = default;

std::string Shop::fetch(const std::string& url) {
  auto connection = idle_.take();
  if (connection == nullptr) {
    connection = std::make_unique<Connection>(timeout_);
  }
  Connection::Response response = connection->get(url);
  idle_.put(std::move(connection));

  if (response.result == CURLE_WRITE_ERROR) {
    throw std::runtime_error("the page is larger than 4 MiB");
  }
  if (response.result != CURLE_OK) {
    throw std::runtime_error(curl_easy_strerror(response.result));
  }
  // A redirect is a failure too: it may lead to another item's price.
  if (response.status != 200) {
    throw std::runtime_error("the server answered " + std::to_string(response.status));
  }
  return std::move(response.page);
}

}  // namespace refresh
