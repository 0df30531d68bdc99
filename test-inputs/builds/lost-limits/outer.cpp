void other();

void outer() {
  other();
}
