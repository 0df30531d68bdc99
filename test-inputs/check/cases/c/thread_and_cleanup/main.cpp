extern "C" void start();

[[vt::semaphore_limit(8, "http", 100)]] void run() { start(); }
