template <class T>
struct Table {
  static T copy(T key) { return key; }

  [[vt::semaphore_limit(1, "r"), vt::fallback(copy)]] static const T& find(T key) {
    static T found = key;
    return found;
  }
};
