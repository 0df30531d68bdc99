void other();

int main() {
  other();
}
