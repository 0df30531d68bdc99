// standards: 17 23
#include <memory>

#include "probe.hpp"

#define R(name) [[vt::semaphore_limit(1, "r", vt::no_wait), vt::fallback(name)]]

static int add(int a, int b) { return a + b; }
R(add) int plain(int, int) { return -1; }
R(add) int defaulted(int = 1, int = 2) noexcept { return -1; }
R(&add) long converted(short a, char b) { return -a - b; }

std::string why(int, const vt::Rejected& rejected) { return rejected.resource(); }
R(why) std::string told(int) { return "body"; }

int unwrap(std::unique_ptr<int> value) { return *value; }
R(unwrap) int move_only(std::unique_ptr<int>) { return -1; }

int call_it(int (*function)(int, int), const int (&values)[2]) { return function(values[0], values[1]); }
R(call_it) int declarators(int (*)(int, int), const int (&)[2]) { return -1; }

int& same(int& value) { return value; }
R(same) int& by_reference(int& value) { return ++value; }

void set(int& flag) { flag = 1; }
R(set) void returns_nothing(int&) {}

struct Immovable {
  explicit Immovable(int number) : value(number) {}
  Immovable(Immovable&&) = delete;
  int value;
};
Immovable make() { return Immovable(5); }
R(make) Immovable immovable() { return Immovable(-1); }
template <class T> R(make) Immovable immovable_template() { return Immovable(-1); }

// Each overload finds its own.
int pick(int) { return 1; }
int pick(const char*, const vt::Rejected&) { return 2; }
R(pick) int picks(int) { return -1; }
R(pick) int picks(const char*) { return -1; }
template <class T> R(pick) int picks_generic(T) { return -1; }

template <class... T> int count(T&&...) { return sizeof...(T); }
template <class... T> R(count) int pack(T&&...) { return -1; }
R(count) int to_template(int, int, int) { return -1; }
template <int N> int constant() { return N; }
R(constant<9>) int with_arguments() { return -1; }

const auto object = [](int value) { return value + 1; };
R(object) auto to_object(int) { return -1; }

namespace cache {
int lookup(int) { return 7; }
}  // namespace cache
R(cache::lookup) int qualified(int) { return -1; }

struct Base {
  virtual ~Base() = default;
  int inherited() const { return 3; }
  virtual int overridden() { return -2; }
  R(&Base::overridden) int dispatches() { return -1; }
};

class Service : public Base {
 public:
  R(later) int member(int id) const;
  R(inherited) int from_base() { return -1; }
  R(shared) static int static_member() { return -1; }
  R(consume) int rvalue() && { return -1; }
  R(add) int to_free(int, int) { return -1; }
  R(later) int hidden(int later) { return -later; }

 private:
  int later(int id) const { return id + offset_; }
  static int shared() { return 4; }
  int consume() && { return 6; }
  int overridden() override { return 8; }
  int offset_ = 100;
};
int Service::member(int) const { return -1; }

template <class Parent> struct Mixin : Parent {
  R(inherited) int from_dependent_base() { return -1; }
  R(own) int from_own(int) const { return -1; }
  int own(int value, const vt::Rejected& rejected) const { return value + rejected.limit(); }
};

template <class Policy> R(Policy::shared) int by_policy() { return -1; }
template <int (*Function)()> R(Function) int by_pointer() { return -1; }
struct Policy {
  static int shared() { return 12; }
};

int never() { return 2; }
[[vt::semaphore_limit(1, "throws"), vt::fallback(never)]] int throws() { throw vt::Rejected("other", 1, {}, {}); }

int main() {
  EXPECT(plain(1, 2) == -1 && told(0) == "body");
  EXPECT(is_rejected(throws));  // The body's own exceptions do not go to the fallback.

  const vt::Permit only = exhaust("r");
  EXPECT(plain(1, 2) == 3 && defaulted() == 3 && converted(2, 3) == 5);
  EXPECT(told(0) == "r");
  EXPECT(move_only(std::make_unique<int>(4)) == 4);
  EXPECT(declarators(add, {3, 4}) == 7);
  int number = 0;
  EXPECT(&by_reference(number) == &number && number == 0);
  returns_nothing(number);
  EXPECT(number == 1);
  EXPECT(immovable().value == 5 && immovable_template<int>().value == 5);
  EXPECT(picks(0) == 1 && picks("") == 2 && picks_generic(0) == 1 && picks_generic("") == 2);
  EXPECT(pack() == 0 && pack(1, std::make_unique<int>()) == 2 && to_template(1, 2, 3) == 3);
  EXPECT(with_arguments() == 9 && to_object(1) == 2 && qualified(0) == 7);

  Service service;
  EXPECT(service.member(1) == 101 && service.from_base() == 3 && Service::static_member() == 4);
  EXPECT(Service().rvalue() == 6 && service.to_free(1, 1) == 2 && service.hidden(2) == 102);
  EXPECT(service.dispatches() == 8);
  EXPECT(Mixin<Base>().from_dependent_base() == 3 && Mixin<Base>().from_own(1) == 2);

  EXPECT(by_policy<Policy>() == 12 && by_pointer<never>() == 2);

  const auto lambda = [] R(add) (int, int) { return -1; };
  EXPECT(lambda(5, 6) == 11);
}
