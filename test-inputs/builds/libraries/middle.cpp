#include "parts/header_only.hpp"

void in_middle() {
  in_header("middle");
}
