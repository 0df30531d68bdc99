// target: report
int load() { return 0; }
