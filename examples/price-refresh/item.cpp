#include "item.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "number.hpp"

namespace refresh {
namespace {

// Empty if the URL has none.
std::string_view path_of(std::string_view url) {
  url = url.substr(0, std::min(url.find('?'), url.find('#')));
  const std::size_t scheme_end = url.find("://");
  const std::size_t slash = scheme_end == url.npos ? url.npos : url.find('/', scheme_end + 3);
  return slash == url.npos ? "" : url.substr(slash);
}

long long number_after(std::string_view page, std::string_view marker) {
  if (const std::size_t found = page.find(marker); found != page.npos) {
    const std::string_view rest = page.substr(found + marker.size());
    const std::size_t end = rest.find('<');
    if (const auto number = whole_number(rest.substr(0, end)); number && end != rest.npos) {
      return *number;
    }
  }
  throw std::runtime_error("the page has no whole number after '" + std::string(marker) + "'");
}

}  // namespace

long long id_of(std::string_view url) {
  if (std::ranges::any_of(url, [](unsigned char byte) { return byte <= ' '; })) {
    throw std::runtime_error("the URL has a space or a control character in it");
  }
  constexpr std::string_view kItem = "/item/";
  const std::string_view path = path_of(url);
  if (const std::size_t found = path.rfind(kItem); found != path.npos) {
    if (const auto id = whole_number(path.substr(found + kItem.size()))) {
      return *id;
    }
  }
  throw std::runtime_error("not a URL of the form http://HOST/item/NUMBER");
}

Offer offer_on(std::string_view page) {
  return {.cents = number_after(page, "class=price>"), .stock = number_after(page, "class=stock>")};
}

}  // namespace refresh
