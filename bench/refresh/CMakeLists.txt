if(NOT TARGET price-refresh)
  return()
endif()

# The example with a thread for each item in flight. It links no hooks.
add_executable(refresh-threads threads.cpp)
vtlimit_own_code(refresh-threads)
target_link_libraries(refresh-threads PRIVATE price_refresh_parts)
vt_weave(refresh-threads)

add_executable(parked-fibers parked.cpp)
vtlimit_own_code(parked-fibers)
target_link_libraries(parked-fibers PRIVATE vtlimit::fiber)
