// From text to numbers. Only the numbers go on to the database.
#pragma once

#include <string_view>

namespace refresh {

struct Offer {
  long long cents = 0;
  long long stock = 0;
};

// 42, for http://host/item/42 or https://host/en/item/42?from=list. Throws for any other form.
long long id_of(std::string_view url);

// Reads <b class=price>4299</b> and <i class=stock>7</i>. Throws unless both are whole numbers.
Offer offer_on(std::string_view page);

}  // namespace refresh
