#include "net.hpp"

// A hand-written reference to any callable.
class Work {
 public:
  template <class Callable>
  Work(Callable& callable)
      : object_(&callable), call_([](void* object) { return (*static_cast<Callable*>(object))(); }) {}
  int operator()() const { return call_(object_); }

 private:
  void* object_;
  int (*call_)(void*);
};

[[vt::semaphore_limit(4, "db", 100)]] int with_db(Work work) { return work(); }

int main() {
  auto load = [] { return query(); };
  return with_db(load);
}
