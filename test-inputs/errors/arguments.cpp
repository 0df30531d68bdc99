#include <chrono>

using namespace std::chrono_literals;

int variable = 3;
int function();
const char* pointer = "r";

[[vt::semaphore_limit]] void a();                     // error: two or three arguments
[[vt::semaphore_limit(1)]] void b();                  // error: two or three arguments
[[vt::semaphore_limit(1, "r", 2, 3)]] void c();       // error: two or three arguments
[[vt::semaphore_limit(0, "r")]] void d();             // error: at least 1
[[vt::semaphore_limit(-1, "r")]] void e();            // error: not -1
[[vt::semaphore_limit(1LL << 32, "r")]] void f();     // error: at most 2147483647
[[vt::semaphore_limit(1.5, "r")]] void g();           // error: must be an integer
[[vt::semaphore_limit(true, "r")]] void h();          // error: must be an integer
[[vt::semaphore_limit("r", 1)]] void i();             // error: the order is (limit, resource, timeout)
[[vt::semaphore_limit(variable, "r")]] void j();      // error: constant expression
[[vt::semaphore_limit(function(), "r")]] void k();    // error: constant expression
[[vt::semaphore_limit(kMissing, "r")]] void l();      // error: 'kMissing' is not a declared constant
[[vt::semaphore_limit(1, "")]] void m();              // error: must not be empty
[[vt::semaphore_limit(1, pointer)]] void n();         // error: constant expression
[[vt::semaphore_limit(1, L"wide")]] void o();         // error: must be a string literal
[[vt::semaphore_limit(1, 'r')]] void p();             // error: must be a string literal
[[vt::semaphore_limit(1, nullptr)]] void q();         // error: must be a string literal
[[vt::semaphore_limit(1, "\xFF")]] void r();          // error: UTF-8
[[vt::semaphore_limit(1, "a\0b")]] void s();          // error: no zero byte
[[vt::semaphore_limit(1, "r", -5)]] void t();         // error: must not be negative
[[vt::semaphore_limit(1, "r", -5ms)]] void u();       // error: must not be negative
[[vt::semaphore_limit(1, "r", 0ms)]] void v();        // error: vt::no_wait to reject at once, or 0
[[vt::semaphore_limit(1, "r", 1.5)]] void w();        // error: integer milliseconds
[[vt::semaphore_limit(1, "r", "5s")]] void x();       // error: integer milliseconds
[[vt::downstream]] void y();                          // error: one argument, the resource name
[[vt::allow_unlimited("")]] void z();                 // error: the reason must not be empty
struct [[vt::semaphore_limit(0, "r")]] Class {};      // error: at least 1
