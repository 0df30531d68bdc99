// The compiler's own diagnostics are neither hidden nor moved.
[[vt::semaphore_limit(1, "r"), acme::unknown]] int first(  // output: acme::unknown
    int unused) {                                          // error: attribute directive ignored
  int idle;                                                // error: unused variable
  return 0;
}
// output: own_warnings.cpp:3:9: error: unused parameter
