void outer();

int main() {
  outer();
}
