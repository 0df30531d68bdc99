#include "tick.hpp"

void on_tick() {}
int main() { tick(); }
