[[vt::semaphore_limit(1, "r")]] int broken(int size = 1 +) {  // error: expected expression
  return size;
}
