#include "service.hpp"

int Service::in_source() { return held("r"); }
int in_header_from_source() { return Service().in_header(); }
