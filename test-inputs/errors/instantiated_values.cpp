template <int N> [[vt::semaphore_limit(N, "r")]] void call() {}  // error: is given two limits

void use() {
  call<1>();
  call<2>();
}
