// A damaged entry of the cache, or plan, is read without harm, and any bytes survive being stored.

#include <stdexcept>

#include "command/cache.hpp"
#include "launch/plan.hpp"
#include "require.hpp"

void vt::test::fuzz(std::string_view input) {
  command::Words fields = command::split_fields(input);
  fields.emplace_back(input);
  require(command::split_fields(command::join_fields(fields)) == fields);

  std::string plan;
  try {
    plan = launch::Plan::parse(input).text();
  } catch (const std::runtime_error&) {
    return;
  }
  require(launch::Plan::parse(plan).text() == plan);
}
