[[vt::semaphore_limit(1, "a", 9)]] void a() {}
[[vt::semaphore_limit(1, "b", 9)]] void b() {}
[[vt::semaphore_limit(1, "c", 9)]] void c() {}
[[vt::semaphore_limit(1, "a", 9)]] void a_then_b() { b(); }
[[vt::semaphore_limit(1, "b", 9)]] void b_then_c() { c(); }
[[vt::semaphore_limit(1, "c", 9)]] void c_then_a() { a(); }  // expect: deadlock-risk
