# What a limited call costs for each kind of waiter. See docs/coroutines.md.
cmake_minimum_required(VERSION 3.25)
project(vtlimit_bench_waiters LANGUAGES CXX)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_STANDARD 20)
set(VTLIMIT_BUILD_TOOL OFF)
add_subdirectory(../.. vtlimit EXCLUDE_FROM_ALL)
find_package(Boost 1.81 REQUIRED COMPONENTS fiber)

add_executable(waiters asio.cpp main.cpp tasks.cpp threads.cpp)
target_link_libraries(waiters PRIVATE vtlimit::core Boost::headers)

# A program of its own, since <vt/boost_fiber.hpp> changes how every thread waits.
add_executable(boost_fiber_waiters boost_fibers.cpp)
target_link_libraries(boost_fiber_waiters PRIVATE vtlimit::core Boost::fiber)
