#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace vt::config {

// The body of a reply, as JSON. Nothing that it throws repeats the body, which may hold a token.
class JsonReply {
 public:
  using Path = std::initializer_list<std::string>;

  explicit JsonReply(const std::string& body);

  // Empty if the body is not JSON, or has no value of that type there.
  std::optional<std::string> text(Path path) const;
  std::optional<std::int64_t> number(Path path) const;

 private:
  const nlohmann::json* find(Path path) const;

  std::shared_ptr<const nlohmann::json> root_;
};

}  // namespace vt::config
