#pragma once

namespace vt::test {

// A TCP port of 127.0.0.1 that nothing listens on, for a server that a test starts.
int free_port();

// Whether a server accepts connections on that port of 127.0.0.1.
bool is_listening(int port);

}  // namespace vt::test
