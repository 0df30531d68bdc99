// target: library
void log_line();
void tick() { log_line(); }
