// Any URL names one server or is refused, and any password survives being percent-encoded.

#include <stdexcept>

#include "config/http.hpp"
#include "redis/address.hpp"
#include "require.hpp"

void vt::test::fuzz(std::string_view input) {
  const std::string text(input);
  try {
    const redis::Address address = redis::parse_url("redis://:hunter2" + text);
    require(!address.host.empty() && address.port >= 1 && address.port <= 65535);
    require(address.database >= 0 && config::is_header_safe(address.to_string()));
    require(address.password.starts_with("hunter2"));
  } catch (const std::invalid_argument& error) {
    require(std::string_view(error.what()).find("hunter2") == std::string_view::npos);
  }
  require(redis::parse_url("redis://:" + config::url_encode(text) + "@host").password == text);
}
