#include "json_reply.hpp"

#include <nlohmann/json.hpp>

namespace vt::config {

JsonReply::JsonReply(const std::string& body)
    : root_(std::make_shared<nlohmann::json>(
          nlohmann::json::parse(body, nullptr, /*allow_exceptions=*/false))) {}

const nlohmann::json* JsonReply::find(Path path) const {
  const nlohmann::json* value = root_.get();
  for (const std::string& key : path) {
    const auto member = value->find(key);
    if (member == value->end()) {
      return nullptr;
    }
    value = &*member;
  }
  return value;
}

std::optional<std::string> JsonReply::text(Path path) const {
  const nlohmann::json* value = find(path);
  if (value == nullptr || !value->is_string()) {
    return std::nullopt;
  }
  return value->get<std::string>();
}

std::optional<std::int64_t> JsonReply::number(Path path) const {
  const nlohmann::json* value = find(path);
  if (value == nullptr || !value->is_number_integer()) {
    return std::nullopt;
  }
  return value->get<std::int64_t>();
}

}  // namespace vt::config
