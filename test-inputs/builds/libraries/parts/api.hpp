#pragma once

constexpr int kPermits = 3;

class Store {
 public:
  [[vt::semaphore_limit(kPermits, "archive")]] void query() const;
};

[[vt::semaphore_limit(4, "订单 \"db\" \\ ?\?/")]] __attribute__((visibility("default"))) void in_shared();
[[vt::semaphore_limit(5, "objects")]] void in_objects();
