#pragma once

constexpr int kWays = 6;

#pragma GCC visibility push(default)
extern "C" {

// Prints whether each way to block parks its fiber, or why there can be no scheduler.
int probe();

// Waits until a byte can be read from `fd`, in the way numbered `way`. `one` is 1, which the
// compiler must not know. Returns 1 if the byte came.
long wait_for_byte(int way, int fd, unsigned long one);
}
#pragma GCC visibility pop
