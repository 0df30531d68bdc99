#if __has_builtin(__builtin_shuffle)
constexpr int kPermits = 1;
#define PERMITS 1
#define TWICE(x) (x)
#else
constexpr int kPermits = 2;
#define PERMITS 2
#define TWICE(x) (2 * (x))
#endif
#define LIMIT [[vt::semaphore_limit(PERMITS, "r")]]

[[vt::semaphore_limit(kPermits, "r")]] void constant() {}  // error: other values than Clang
[[vt::semaphore_limit(PERMITS, "r")]] void macro() {}      // error: other values than Clang
[[vt::semaphore_limit(TWICE(1), "r")]] void call() {}      // error: other values than Clang
LIMIT void nested() {}                                     // error: other values than Clang
