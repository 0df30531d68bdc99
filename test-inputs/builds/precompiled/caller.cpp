void call() {
  declared();
}
