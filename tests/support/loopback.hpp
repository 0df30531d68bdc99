#pragma once

namespace vt::test {

// A TCP port of 127.0.0.1 that nothing listens on, for a server that a test starts.
int free_port();

// A socket bound to such a port, which it stores in `port`.
int bind_free_port(int& port);

// A socket connected to that port of 127.0.0.1, or -1.
int connect_to(int port);

// Whether a server accepts connections on that port of 127.0.0.1.
bool is_listening(int port);

}  // namespace vt::test
