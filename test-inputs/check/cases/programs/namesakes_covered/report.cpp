// target: report
int load();
int main() { return load(); }
