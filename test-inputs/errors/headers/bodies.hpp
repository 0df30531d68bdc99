inline int in_line() { return 1; }
template <class T> int generic(T) { return 1; }
static int internal() { return 1; }
struct Whole {
  int member() { return 1; }
};
