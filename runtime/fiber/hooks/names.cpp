// Name lookup. glibc's resolver waits unseen inside itself, so it runs on another thread.
// gethostbyname and its kin return a static buffer, which only one caller at a time may use, and
// are left alone.
#include <arpa/inet.h>
#include <netdb.h>

#include "hooks/libc.hpp"
#include "hooks/offload.hpp"
#include "hooks/who_parks.hpp"

namespace vt::detail::hooks {
namespace {

template <class Call>
int look_up(Fiber* fiber, Call call) {
  return fiber != nullptr ? offload(*fiber, call) : call();
}

bool is_numeric(const char* host) {
  in6_addr address{};
  return host == nullptr || inet_pton(AF_INET, host, &address) == 1 ||
         inet_pton(AF_INET6, host, &address) == 1;
}

}  // namespace

VT_HOOK int getaddrinfo(const char* host, const char* service, const addrinfo* hints,
                        addrinfo** result) {
  Fiber* fiber = parkable_fiber();
  return look_up(fiber == nullptr || is_numeric(host) ? nullptr : fiber,
                 [=] { return VT_LIBC(getaddrinfo)(host, service, hints, result); });
}

VT_HOOK int getnameinfo(const sockaddr* address, socklen_t size, char* host, socklen_t host_size,
                        char* service, socklen_t service_size, int flags) {
  return look_up((flags & NI_NUMERICHOST) != 0 ? nullptr : parkable_fiber(), [=] {
    return VT_LIBC(getnameinfo)(address, size, host, host_size, service, service_size, flags);
  });
}

VT_HOOK int gethostbyname_r(const char* name, hostent* entry, char* buffer, size_t size,
                            hostent** result, int* error) {
  return look_up(parkable_fiber(), [=] {
    return VT_LIBC(gethostbyname_r)(name, entry, buffer, size, result, error);
  });
}

VT_HOOK int gethostbyname2_r(const char* name, int family, hostent* entry, char* buffer,
                             size_t size, hostent** result, int* error) {
  return look_up(parkable_fiber(), [=] {
    return VT_LIBC(gethostbyname2_r)(name, family, entry, buffer, size, result, error);
  });
}

VT_HOOK int gethostbyaddr_r(const void* address, socklen_t length, int family, hostent* entry,
                            char* buffer, size_t size, hostent** result, int* error) {
  return look_up(parkable_fiber(), [=] {
    return VT_LIBC(gethostbyaddr_r)(address, length, family, entry, buffer, size, result, error);
  });
}

}  // namespace vt::detail::hooks
