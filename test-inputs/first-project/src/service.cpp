#include "service.hpp"

void Service::query() {}
