#include "launch/plan.hpp"

#include <stdexcept>

#include "command/cache.hpp"

namespace vt::launch {
namespace {

using command::join_fields;
using command::split_fields;
using command::Words;

Words split_exactly(std::string_view text, std::size_t count) {
  Words fields = split_fields(text);
  if (fields.size() != count) {
    throw std::runtime_error("a saved plan is damaged; remove vtlimit's cache and build again");
  }
  return fields;
}

std::string join_copies(const std::vector<Copy>& copies) {
  Words fields;
  for (const Copy& copy : copies) {
    fields.push_back(join_fields({copy.original, copy.woven}));
  }
  return join_fields(fields);
}

std::vector<Copy> split_copies(std::string_view text) {
  std::vector<Copy> copies;
  for (const std::string& field : split_fields(text)) {
    const Words pair = split_exactly(field, 2);
    copies.push_back({pair[0], pair[1]});
  }
  return copies;
}

}  // namespace

DeclaringHeader DeclaringHeader::parse(std::string_view text) {
  const Words fields = split_exactly(text, 4);
  return {fields[0], split_fields(fields[1]), fields[2], fields[3]};
}

std::string DeclaringHeader::text() const {
  return join_fields({path, join_fields(names), facts, blanked});
}

Plan Plan::unread() {
  Plan plan;
  plan.is_unread = true;
  return plan;
}

Plan Plan::parse(std::string_view text) {
  const Words fields = split_exactly(text, 8);
  Plan plan;
  plan.prelude = fields[0];
  plan.copies = split_copies(fields[1]);
  plan.forced = split_copies(fields[2]);
  plan.shown = split_copies(fields[3]);
  plan.first_limited = fields[4];
  plan.first_place = fields[5];
  for (const std::string& header : split_fields(fields[6])) {
    plan.headers.push_back(DeclaringHeader::parse(header));
  }
  plan.is_unread = !fields[7].empty();
  return plan;
}

std::string Plan::text() const {
  Words header_texts;
  for (const DeclaringHeader& header : headers) {
    header_texts.push_back(header.text());
  }
  return join_fields({prelude, join_copies(copies), join_copies(forced), join_copies(shown),
                      first_limited, first_place, join_fields(header_texts),
                      is_unread ? "unread" : ""});
}

}  // namespace vt::launch
