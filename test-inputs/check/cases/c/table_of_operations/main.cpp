extern "C" {
#include "driver.h"
extern const driver http_driver;
}

[[vt::semaphore_limit(8, "http", 100)]] int post() { return http_driver.hooks.open() + http_driver.send(1); }
