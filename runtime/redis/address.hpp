#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vt/redis.hpp>

namespace vt::redis {

struct TlsFiles {
  std::filesystem::path authorities;  // If empty, the system's are trusted.
  std::filesystem::path certificate;
  std::filesystem::path key;
};

struct Address {
  std::string host;
  int port = 6379;
  int database = 0;
  std::string user;
  std::string password;
  std::optional<TlsFiles> tls;

  // For messages: it leaves out the credentials.
  std::string to_string() const;
};

// Throws std::invalid_argument, whose text never repeats the URL: that may hold a password.
Address parse_url(std::string_view url);

// The URL, with the options that add to it. Throws likewise.
Address address_of(const ClusterOptions& options);

}  // namespace vt::redis
