#pragma once

#include <string>
#include <string_view>

namespace vt::redis {

struct Address {
  std::string host;
  int port = 6379;
  int database = 0;
  std::string user;
  std::string password;

  // For messages: it leaves out the credentials.
  std::string to_string() const;
};

// Throws std::invalid_argument, whose text never repeats the URL: that may hold a password.
Address parse_url(std::string_view url);

}  // namespace vt::redis
