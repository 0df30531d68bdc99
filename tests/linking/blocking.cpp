#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "probe.hpp"

long wait_for_byte(int way, int fd, unsigned long one) {
  char byte = 0;
  pollfd wanted{fd, POLLIN, 0};
  switch (way) {
    case 0:
      return read(fd, &byte, one);
    case 1:
      return recv(fd, &byte, one, 0);
    case 2:
      return recvfrom(fd, &byte, one, 0, nullptr, nullptr);
    case 3:
      return poll(&wanted, one, -1);
    case 4:
      return ppoll(&wanted, one, nullptr, nullptr);
    case 5:
      while (poll(&wanted, one, 0) == 0) {
        usleep(100);
      }
      return 1;
    default:
      return -1;
  }
}
