#pragma once

#include "../probe.hpp"

#define LIMITED [[vt::semaphore_limit(1, "r")]]

struct Service {
  LIMITED int in_source();
  LIMITED int in_header() { return held("r"); }
};

int in_header_from_source();
