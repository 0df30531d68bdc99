#include <string>
#include <string_view>

#define R(name) [[vt::semaphore_limit(1, "r"), vt::fallback(name)]]

[[vt::semaphore_limit(2, "db")]] void two();       // note: the limit of 2 is here
[[vt::semaphore_limit(3, "db")]] void three() {}   // error: resource 'db' is given two limits

int number(int);
std::string text();
void nothing();

R(missing) void a() {}                          // error: 'missing' is not declared before
R(too_late) void b() {}                         // error: 'too_late' is not declared before
void too_late();
R(number) int c() { return 0; }                 // error: cannot be called with the arguments of 'c'
R(number) int d(std::string) { return 0; }      // error: cannot be called with the arguments of 'd'
R(text) int e() { return 0; }                   // error: returns 'std::string' where 'e' returns 'int'
R(nothing) int f() { return 0; }                // error: returns 'void'
R(number) auto g(int) { return 0L; }            // error: make it return the same type
R(text) const std::string& h() { throw 0; }     // error: would dangle
R(text) std::string_view i() { return "i"; }    // error: would dangle
R(j) void j() {}                                // error: the limited function itself
R(number) int k(int, ...) { return 0; }         // error: C variadic
R([] {}) void l() {}                            // error: is not the name of a function

struct Service {
  void member();
  R(member) void constant() const {}  // error: a member must be const too
  R(member) static void shared() {}   // error: make it static
};

#define GETTER(name) [[vt::semaphore_limit(1, "r")]] int name() { return 0; }
GETTER(whole)  // error: write the braces outside the macro

#define BOTH(body) [[vt::semaphore_limit(1, "r")]] void limited() body void unlimited() body
BOTH({})  // error: repeats the text of its body

template <int N> [[vt::semaphore_limit(N, "unnamed")]] void unnamed();
template <int> void unnamed() {}  // error: has no name in this definition

[[vt::semaphore_limit(  // error: split by a directive
#ifdef __clang__
    1,
#else
    2,
#endif
    "split")]] void split() {}

[[noreturn]] R(nothing) void stops() { throw 0; }  // error: make it [[noreturn]]

extern "C" void target() {}
[[vt::semaphore_limit(1, "r"), gnu::alias("target")]] void alias();  // error: no body of its own

template <class T> struct Befriends;
[[vt::semaphore_limit(1, "r")]] void befriended(Befriends<int>);  // error: no body of its own
template <class T> struct Befriends {
  friend void befriended(Befriends) {}  // note: it is defined here
};
Befriends<int> instance;
