#pragma once

constexpr int kPermits = 3;

struct Service {
  [[vt::semaphore_limit(kPermits, "db")]] void query();
};
