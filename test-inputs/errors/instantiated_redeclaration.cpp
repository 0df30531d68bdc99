template <int N> struct Client {
  void outside();
  [[vt::semaphore_limit(kLate, "late")]] void late() {}  // error: is given two limits
  static constexpr int kLate = N;
};
template <int N> [[vt::semaphore_limit(N, "outside")]] void Client<N>::outside() {}  // error: is given two limits

template <int N> void free();
template <int N> [[vt::semaphore_limit(N, "free")]] void free() {}  // error: is given two limits

template <int N> struct [[vt::semaphore_limit(N, "class")]] Whole {  // error: is given two limits
  void member() {}
};

template <int N> void nests() {
  [] [[vt::semaphore_limit(N, "lambda")]] () {}();  // error: is given two limits
}

template <int N> void use() {
  Client<N>().outside();
  Client<N>().late();
  free<N>();
  Whole<N>().member();
  nests<N>();
}
template void use<1>();
template void use<2>();
