// target: library
void log_line() {}
