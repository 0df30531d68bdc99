[[vt::semaphore_limit(1, "r")]] int broken() {
  return 1 +;  // error: expected expression
}
