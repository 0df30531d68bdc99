// standards: 17 23
#include <cstdarg>

#include "probe.hpp"

#define R [[vt::semaphore_limit(1, "r", vt::no_wait)]]

[[vt::semaphore_limit(1, "r")]] int free_function() { return held("r"); }
[[vt::semaphore_limit(1, "r", 3000)]] static int static_function() { return held("r"); }
int after_its_name [[vt::semaphore_limit(1, "r")]] () { return held("r"); }
[[using vt: semaphore_limit(1, "r"), allow_unlimited("a reason")]] int using_prefix() { return held("r"); }
[[nodiscard, vt::semaphore_limit(1, "r"), maybe_unused]] int shared_brackets() { return held("r"); }
[[ vt :: semaphore_limit ( 1 , // A comment.
                           "r" ) ]] int spaced_out() { return held("r"); }
[[vt::downstream("r")]] int only_downstream() { return held("r"); }
R int overloaded(int) { return held("r"); }
int overloaded(double) { return held("r"); }
extern "C" R int c_linkage() { return held("r"); }
R int declared_first();
int declared_first() { return held("r"); }
R int said_twice();
R int said_twice() { return held("r"); }
R auto deduced() { return held("r"); }
R auto trailing() -> int { return held("r"); }
R int digraphs() <% return held("r"); %>
[[vt::semaphore_limit(1, "r")]] int never_throws() noexcept { return held("r"); }
R void empty() {}
R int recursive(int depth) { return depth == 0 ? held("r") : recursive(depth - 1); }

int global = 0;
R decltype(auto) reference() { return (global); }

struct Immovable {
  explicit Immovable(int permits) : seen(permits) {}
  Immovable(Immovable&&) = delete;
  int seen;
};
R Immovable immovable() { return Immovable(held("r")); }

R int (*returns_a_function())() { return held("r") == 1 ? free_function : nullptr; }

R int variadic(int count, ...) {
  std::va_list list;
  va_start(list, count);
  const int first = va_arg(list, int);
  va_end(list);
  return first + held("r");
}

R int try_block() try {
  throw 1;
} catch (...) {
  return held("r");
}

struct Base {
  virtual ~Base() = default;
  R virtual int limited_in_base() { return held("r"); }
  virtual int limited_in_derived() { return held("r"); }
};

struct Members : Base {
  int limited_in_base() override { return held("r"); }
  R int limited_in_derived() final { return held("r"); }
  R static int static_member() { return held("r"); }
  R int out_of_line() const;
  R int qualified() & { return 10 + held("r"); }
  R int qualified() && { return 20 + held("r"); }
  R int operator()(int) const { return held("r"); }
  R int operator[](int) { return held("r"); }
  R explicit operator int() const { return held("r"); }
  R friend int operator+(const Members&, int) { return held("r"); }
  struct Nested {
    R int member() { return held("r"); }
  };
};
int Members::out_of_line() const { return held("r"); }

namespace {
namespace inner {
R int in_a_namespace();
}
}  // namespace
int inner::in_a_namespace() { return held("r"); }

[[vt::semaphore_limit(2, "outer")]] int encloses() {
  struct Local {
    R static int member() { return held("r") + held("outer"); }
  };
  const int captured = held("outer");
  const auto lambda = [&] R () { return held("r") + captured; };
  const auto generic = [] R (auto more) { return held("r") + more; };
  return Local::member() + lambda() + generic(1);
}

const auto global_lambda = [] R () { return held("r"); };

int main() {
  for (const auto function : {free_function, static_function, after_its_name, using_prefix, shared_brackets,
                              spaced_out, c_linkage, declared_first, said_twice, deduced, trailing, digraphs,
                              try_block, inner::in_a_namespace, Members::static_member, +global_lambda}) {
    EXPECT(function() == 1);
    EXPECT(held("r") == 0);
  }
  EXPECT(never_throws() == 1);
  EXPECT(only_downstream() == 0);
  EXPECT(overloaded(1) == 1 && overloaded(1.0) == 0);
  EXPECT(recursive(5) == 1);
  EXPECT(&reference() == &global);
  EXPECT(immovable().seen == 1);
  EXPECT(returns_a_function() == free_function);
  EXPECT(variadic(1, 40) == 41);
  EXPECT(encloses() == 6);

  Members members;
  EXPECT(Base().limited_in_base() == 1 && members.limited_in_base() == 0);
  EXPECT(Base().limited_in_derived() == 0 && members.limited_in_derived() == 1);
  EXPECT(members.out_of_line() == 1);
  EXPECT(members.qualified() == 11 && Members().qualified() == 21);
  EXPECT(members(0) == 1 && members[0] == 1 && static_cast<int>(members) == 1 && members + 0 == 1);
  EXPECT(Members::Nested().member() == 1);

  const vt::Permit only = exhaust("r");
  EXPECT(is_rejected(empty));
  EXPECT(is_rejected(try_block));  // Its own handler does not see the rejection.
}
