// A damaged entry of the cache is read without harm, and any bytes survive being stored.

#include "command/cache.hpp"
#include "require.hpp"

void vt::test::fuzz(std::string_view input) {
  command::Words fields = command::split_fields(input);
  fields.emplace_back(input);
  require(command::split_fields(command::join_fields(fields)) == fields);
}
