template <int Permits>
[[vt::semaphore_limit(Permits, "db", 100)]] void load() {}  // expect: conflicting-limit
int main() {
  load<1>();
  load<2>();
}
