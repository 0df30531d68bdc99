# The C++ peers that Debian can build. scripts/bench builds the others.
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS context fiber)

function(add_peer name source)
  add_executable(peer_${name} ${source})
  vtlimit_own_code(peer_${name})
  target_compile_options(peer_${name} PRIVATE -O2)
  target_link_libraries(peer_${name} PRIVATE Threads::Threads ${ARGN})
endfunction()

add_peer(floor floor.cpp Boost::context)
add_peer(boost boost_fiber.cpp Boost::fiber)
add_peer(threads os_threads.cpp)
add_peer(vtlimit vtlimit_fibers.cpp vtlimit::fiber)
add_peer(woven vtlimit_woven.cpp vtlimit::fiber)
vt_weave(peer_woven)

# Never built: it gives clang-tidy the flags for the one C++ peer that scripts/bench builds.
add_library(peer_folly_flags OBJECT folly_fibers.cpp)
vtlimit_own_code(peer_folly_flags)
target_compile_definitions(peer_folly_flags PRIVATE GLOG_USE_GLOG_EXPORT)
target_include_directories(peer_folly_flags SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/build/conda/lint/include)
