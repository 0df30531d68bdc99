#include "label_value.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace vt::metrics {
namespace {

// The length of the UTF-8 character that `text` starts with, or 0 if it starts with none.
std::size_t character_length(std::string_view text) {
  const auto byte = [text](std::size_t index) -> unsigned {
    return index < text.size() ? static_cast<unsigned char>(text[index]) : 0U;
  };
  const auto length =
      static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (length == 0) {
    return 1;
  }
  if (length == 1 || length > 4) {
    return 0;
  }
  unsigned code = byte(0) & (0x7FU >> length);
  for (std::size_t index = 1; index < length; ++index) {
    if ((byte(index) & 0xC0U) != 0x80U) {
      return 0;
    }
    code = code << 6 | (byte(index) & 0x3FU);
  }
  constexpr std::array kLeast{0U, 0U, 0x80U, 0x800U, 0x10000U};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeast[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

}  // namespace

std::string label_value(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string value;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t length = byte == 0 ? 0 : character_length(text);
    if (length == 0) {
      value += {'\\', 'x', kHex[byte >> 4], kHex[byte & 15]};
    }
    value += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return value;
}

}  // namespace vt::metrics
