#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace refresh {

struct Database {
  std::string user;
  std::optional<std::string> password;
  std::string host;
  int port = 0;
  std::string name;
};

struct Options {
  std::string urls;
  std::string failed = "failed-urls.txt";
  Database database;
  int in_flight = 240;
  int max_requests = 0;
  std::chrono::seconds http_timeout{30};
  std::chrono::seconds db_timeout{10};
};

// Gives nothing once it has answered --help. Throws std::runtime_error on a bad command line.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace refresh
