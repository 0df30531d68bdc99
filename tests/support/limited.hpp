#pragma once

#include <atomic>
#include <string>
#include <vt/vt.hpp>

namespace vt::test {

// A resource name that no other test in this process has used.
inline std::string unique_name() {
  static std::atomic<int> count{0};
  return "resource-" + std::to_string(++count);
}

// Runs bodies as an annotated function would, for runtime tests that do without the tool.
class Limited {
 public:
  explicit Limited(int limit, long long timeout = woven::kForever, std::string name = unique_name())
      : name_(std::move(name)), site_{name_.c_str(), limit, timeout, "test::limited"} {}
  Limited(const Limited&) = delete;
  Limited& operator=(const Limited&) = delete;

  template <class Body>
  [[gnu::noinline]] auto operator()(Body body) {
    const woven::Guard guard(site_, woven::OnRejection::kThrow);
    return body();
  }

  const std::string& name() const { return name_; }
  woven::Site& site() { return site_; }
  Resource& resource() const { return define_resource(name_, site_.limit); }
  Stats stats() const { return resource().stats(); }

 private:
  std::string name_;
  woven::Site site_;
};

// Counts who is inside, as a downstream would.
class Occupancy {
 public:
  void enter() {
    const int now = ++inside_;
    int seen = peak_;
    while (now > seen && !peak_.compare_exchange_weak(seen, now)) {
    }
  }

  void leave() { --inside_; }
  int inside() const { return inside_; }
  int peak() const { return peak_; }

 private:
  std::atomic<int> inside_{0};
  std::atomic<int> peak_{0};
};

}  // namespace vt::test
