#include "helper.hpp"

int main() {}
