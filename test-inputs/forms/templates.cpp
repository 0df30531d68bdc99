// standards: 17 20
#include "probe.hpp"

#define R [[vt::semaphore_limit(1, "r")]]

template <class T> R int function(T) { return held("r"); }
template <> int function(char) { return 10 + held("r"); }
template <> [[vt::semaphore_limit(2, "replaced")]] int function(bool) { return 10 * held("replaced") + held("r"); }
template int function(long);
template <class... T> R auto pack(T... values) { return (values + ... + held("r")); }

template <class T> int only_specialised(T) { return held("r"); }
template <> R int only_specialised(int) { return held("r"); }

template <class T> struct Holder {
  R int inside() { return held("r"); }
  R int outside();
  template <class U> R int member(U);
  R friend int befriended(Holder) { return held("r"); }
};
template <class T> int Holder<T>::outside() { return held("r"); }
template <class T> template <class U> int Holder<T>::member(U) { return held("r"); }
template <> int Holder<char>::outside() { return 10 + held("r"); }
template <> template <class U> int Holder<char>::member(U) { return 10 + held("r"); }
template <> [[vt::semaphore_limit(2, "replaced")]] int Holder<bool>::outside() { return 10 * held("replaced") + held("r"); }
template struct Holder<long>;
template <class T> struct Holder<T*> {
  R int inside() { return 20 + held("r"); }
};

struct Orders {
  static constexpr int kPermits = 4;
  static constexpr const char* kName = "orders";
  static constexpr std::chrono::seconds kTimeout{2};
};
struct Users {
  static constexpr unsigned kPermits = 5;
  static constexpr std::string_view kName = "users";
  static constexpr vt::NoWait kTimeout{};
};

template <class Traits> struct Client {
  [[vt::semaphore_limit(Traits::kPermits, Traits::kName, Traits::kTimeout)]] void call();
};
template <class Renamed> void Client<Renamed>::call() {}

template <int A, int B> constexpr int kSum = A + B;
template <int N> [[vt::semaphore_limit(N, "bare")]] void bare() {}
template <> void bare<7>() { EXPECT(held("bare") == 1); }
template <int N> [[vt::semaphore_limit(kSum<N, 1>, "sum")]] void sum() {}

// The definition swaps the names.
template <int A, int B> [[vt::semaphore_limit(A, "swapped")]] void swapped();
template <int B, int A> void swapped() {}

template <class Traits> struct [[vt::semaphore_limit(Traits::kPermits, "whole")]] Whole {
  int inside() { return held("whole"); }
  int outside();
};
template <class T> int Whole<T>::outside() { return held("whole"); }
template <> int Whole<Orders>::outside() { return 10 + held("whole"); }

template <int N> struct Late {
  [[vt::semaphore_limit(kLate, "late")]] void call() {}
  static constexpr int kLate = N * 2;
};

template <bool Safe> [[vt::semaphore_limit(1, "maybe", Safe ? 0 : 1)]] int maybe() noexcept(Safe) {
  return held("maybe");
}

int main() {
  EXPECT(function(1) == 1 && function('c') == 11 && function(1L) == 1);
  EXPECT(function(true) == 10 && Holder<bool>().outside() == 10);
  EXPECT(pack(1, 2) == 4);
  EXPECT(only_specialised(1) == 1 && only_specialised(1.0) == 0);
  EXPECT(Holder<int>().inside() == 1 && Holder<int>().outside() == 1 && Holder<int>().member(1) == 1);
  EXPECT(Holder<char>().outside() == 11 && Holder<char>().member(1) == 11);
  EXPECT(Holder<long>().outside() == 1 && Holder<int*>().inside() == 21);
  EXPECT(befriended(Holder<int>()) == 1);

  Client<Orders>().call();
  Client<Users>().call();
  bare<7>();
  sum<8>();
  swapped<2, 3>();
  Late<3>().call();
  EXPECT(limit_of("orders") == 4 && limit_of("users") == 5 && limit_of("bare") == 7);
  EXPECT(limit_of("sum") == 9 && limit_of("swapped") == 2 && limit_of("late") == 6);
  EXPECT(Whole<Orders>().inside() == 1 && Whole<Orders>().outside() == 11 && limit_of("whole") == 4);

  EXPECT(maybe<true>() == 1);
  const vt::Permit only = exhaust("maybe");
  EXPECT(is_rejected(maybe<false>));
}
