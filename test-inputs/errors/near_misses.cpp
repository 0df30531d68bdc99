// A compiler only warns of each of these.
__attribute__((semaphore_limit(1, "r"))) void gnu() {}           // error: write [[vt::semaphore_limit(...)]]
__attribute__((cold, vt_semaphore_limit(1, "r"))) void two() {}  // error: write [[vt::semaphore_limit(...)]]
void after() __attribute__((__semaphore_limit__(1, "r")));       // error: write [[vt::semaphore_limit(...)]]
[[vt_semaphore_limit(1, "r")]] void joined() {}                  // error: write [[vt::semaphore_limit(...)]]
[[SemaphoreLimit(1, "r")]] void camel() {}                       // error: write [[vt::semaphore_limit(...)]]
[[using vtlimit: semaphore_limit(1, "r")]] void package() {}     // error: unknown namespace vtlimit
[[vtlimit::limit(1, "r")]] void both() {}                        // error: unknown namespace vtlimit
[[gnu::semaphore_limit(1, "r")]] void vendor() {}                // error: unknown namespace gnu
[[vt::semaphore_limit(1, "r"), fallback(gnu)]] void half() {}    // error: write [[vt::fallback(...)]]
