// Old C, which GCC takes and Clang by default does not.
retry(work, times) int (*work)(); {
  while (times-- > 0 && work() != 0) {
    pause_briefly();
  }
  return times;
}
