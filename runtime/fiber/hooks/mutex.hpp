#pragma once

#include <pthread.h>

#include "hooks/contend.hpp"

namespace vt::detail::hooks {

int lock_mutex(Fiber& fiber, pthread_mutex_t* mutex, Until until = {});

// Never lets another fiber run.
int unlock_mutex(pthread_mutex_t* mutex);

}  // namespace vt::detail::hooks
