#include "parts/header_only.hpp"

void call_all();
void in_middle();

int main() {
  call_all();
  in_middle();
  char label[] = "app";
  in_header(label);
}
