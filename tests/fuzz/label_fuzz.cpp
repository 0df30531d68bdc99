// Any name gives a label of UTF-8, as LLVM judges it, and one that is UTF-8 already stays as it is.

#include <llvm/Support/JSON.h>

#include "prometheus/label_value.hpp"
#include "require.hpp"

void vt::test::fuzz(std::string_view input) {
  const std::string label = metrics::label_value(input);
  require(llvm::json::isUTF8(label));
  require((label == input) == (llvm::json::isUTF8(input) && input.find('\0') == input.npos));
}
