#include "client.hpp"

int main() { return Client().load(); }
