// __has_builtin is answered by whichever compiler is asked, and only GCC has this one.
#define IS_GCC __has_builtin(__builtin_shuffle)

#define R [[vt::semaphore_limit(1, "r")]]
#define ALIAS R
R void seen() {}
R int declared();
R int either();

#if IS_GCC
[[vt::semaphore_limit(1, "r")]] void direct() {}  // error: this vt:: annotation is in a branch
[[using vt: semaphore_limit(1, "r")]] void prefixed() {}  // error: this vt:: annotation is in a branch
R void through_macro() {}                         // error: this vt:: annotation is in a branch
ALIAS void through_alias() {}                     // error: this vt:: annotation is in a branch
int declared() { return 0; }                      // error: this definition of 'declared'
int caller() { return declared(); }
#endif

struct [[vt::semaphore_limit(1, "r")]] Class {
#if IS_GCC
  void member() {}  // error: this definition of 'member'
  int data = caller();
#endif
};

#define DEFINE(name) int name()
#if IS_GCC
DEFINE(either) { return 1; }
#else
DEFINE(either) { return 2; }  // error: the compiler takes another branch
#endif
