#include "options.hpp"

#include <curl/curl.h>
#include <getopt.h>

#include <array>
#include <filesystem>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "number.hpp"

namespace refresh {
namespace {

constexpr const char* kUsage = R"(Usage: price-refresh --urls FILE --db URL [OPTION...]
Fetches each URL, and stores the page's price and stock in the table prices(id, cents, stock).

  --urls FILE         one URL a line, each ending in /item/ID
  --db URL            mysql://USER[:PASSWORD]@HOST[:PORT]/DATABASE; MYSQL_PWD can hold the password
  --in-flight N       items under way at once (240)
  --max-requests N    HTTP requests at once, if that should be fewer
  --http-timeout S    seconds for one request (30)
  --db-timeout S      seconds for the database to answer (10)
  --failed FILE       where the URLs that failed are saved (failed-urls.txt)

Exit status: 0 all stored, 1 some failed, 2 could not run, 130 stopped by Ctrl-C.
)";

int count_from(const std::string& option, std::string_view text) {
  const auto count = whole_number(text);
  if (!count || *count < 1 || *count > 1'000'000) {
    throw std::runtime_error(option + " needs a whole number from 1 to 1000000, not '" +
                             std::string(text) + "'");
  }
  return static_cast<int>(*count);
}

std::optional<std::string> part_of(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, CURLU_URLDECODE) != CURLUE_OK) {
    return std::nullopt;
  }
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return text;
}

// The message does not repeat the URL, which may hold a password.
Database database_from(const char* text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  const auto part = [&url](CURLUPart which) { return part_of(url.get(), which); };
  if (curl_url_set(url.get(), CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK ||
      part(CURLUPART_SCHEME) != "mysql" || !part(CURLUPART_USER) || part(CURLUPART_QUERY) ||
      part(CURLUPART_PATH).value_or("/") == "/") {
    throw std::runtime_error("--db must look like mysql://USER[:PASSWORD]@HOST[:PORT]/DATABASE");
  }
  std::string host = part(CURLUPART_HOST).value_or("");
  std::erase_if(host, [](char each) { return each == '[' || each == ']'; });  // Of IPv6.
  return {.user = part(CURLUPART_USER).value(),
          .password = part(CURLUPART_PASSWORD),
          .host = host,
          .port = std::stoi(part(CURLUPART_PORT).value_or("3306")),
          .name = part(CURLUPART_PATH).value().substr(1)};
}

void complete(Options& options) {
  if (options.urls.empty() || options.database.name.empty()) {
    throw std::runtime_error("--urls and --db are both needed; see --help");
  }
  std::error_code either_is_missing;
  if (std::filesystem::equivalent(options.urls, options.failed, either_is_missing)) {
    throw std::runtime_error("this run's failures would overwrite " + options.urls +
                             "; name another file with --failed");
  }
  if (options.max_requests == 0 || options.max_requests > options.in_flight) {
    options.max_requests = options.in_flight;
  }
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  constexpr std::array<option, 9> kOptions{{{"urls", required_argument, nullptr, 'u'},
                                            {"db", required_argument, nullptr, 'd'},
                                            {"in-flight", required_argument, nullptr, 'i'},
                                            {"max-requests", required_argument, nullptr, 'm'},
                                            {"http-timeout", required_argument, nullptr, 'H'},
                                            {"db-timeout", required_argument, nullptr, 'D'},
                                            {"failed", required_argument, nullptr, 'f'},
                                            {"help", no_argument, nullptr, 'h'},
                                            {}}};
  Options options;
  for (int key = 0; (key = getopt_long(argc, argv, "h", kOptions.data(), nullptr)) != -1;) {
    switch (key) {
      case 'u':
        options.urls = optarg;
        break;
      case 'd':
        options.database = database_from(optarg);
        break;
      case 'i':
        options.in_flight = count_from("--in-flight", optarg);
        break;
      case 'm':
        options.max_requests = count_from("--max-requests", optarg);
        break;
      case 'H':
        options.http_timeout = std::chrono::seconds(count_from("--http-timeout", optarg));
        break;
      case 'D':
        options.db_timeout = std::chrono::seconds(count_from("--db-timeout", optarg));
        break;
      case 'f':
        options.failed = optarg;
        break;
      case 'h':
        std::cout << kUsage;
        return std::nullopt;
      default:  // getopt_long has said what is wrong.
        throw std::runtime_error("see --help");
    }
  }
  if (optind != argc) {
    throw std::runtime_error(std::string("unexpected argument '") + argv[optind] + "'; see --help");
  }
  complete(options);
  return options;
}

}  // namespace refresh
