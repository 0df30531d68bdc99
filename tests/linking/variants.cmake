# Ways to put together main.cpp, which calls probe.cpp, which runs blocking.cpp on fibers.
set(here ${CMAKE_CURRENT_LIST_DIR})
set(parks "^every call parked")
set(refused "^vt::Scheduler: calls to [a-z_]+\\(\\) go straight to libc.*into the executable")

# linking_test(NAME OUTCOME PROGRAM [ARGUMENT...])
function(linking_test name outcome)
  add_test(NAME linking.${name} COMMAND ${ARGN})
  set_tests_properties(linking.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${outcome}" TIMEOUT 120)
endfunction()

# linking_program(NAME OUTCOME [SOURCES file...] [COMPILE flag...] [LINK target-or-flag...])
function(linking_program name outcome)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;COMPILE;LINK")
  list(TRANSFORM arg_SOURCES PREPEND ${here}/)
  add_executable(linking_${name} ${here}/main.cpp ${arg_SOURCES})
  target_compile_options(linking_${name} PRIVATE ${arg_COMPILE})
  target_link_libraries(linking_${name} PRIVATE ${arg_LINK})
  set_target_properties(linking_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  linking_test(${name} "${outcome}" linking_${name})
endfunction()

add_library(probe OBJECT ${here}/probe.cpp)
target_compile_options(probe PRIVATE -O0 -fPIC -fvisibility=hidden)
target_link_libraries(probe PUBLIC vtlimit::fiber)

# Like a client library: it knows nothing of vtlimit, and the program itself calls no hook.
foreach(level IN ITEMS 0 2 3)
  add_library(blocking_${level} SHARED ${here}/blocking.cpp)
  target_compile_options(blocking_${level} PRIVATE -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=${level})
  linking_program(hidden_fortify_${level} "${parks}" LINK probe blocking_${level} -Wl,--as-needed)
endforeach()
linking_test(fortify_calls_the_checked_twins "__poll_chk.*__ppoll_chk.*__read_chk.*__recv_chk.*__recvfrom_chk"
  ${CMAKE_NM} -Du $<TARGET_FILE:blocking_3>)

linking_program(in_the_executable "${parks}" SOURCES blocking.cpp LINK probe -no-pie)
linking_program(lto "${parks}" SOURCES probe.cpp
  COMPILE -O2 -flto -fvisibility=hidden LINK vtlimit::fiber blocking_2 -flto -Wl,--gc-sections)

if(VTLIMIT_STATIC)
  linking_program(exclude_libs "${refused}" LINK probe blocking_0 -Wl,--exclude-libs,ALL)
else()
  linking_program(exclude_libs "${parks}" LINK probe blocking_0 -Wl,--exclude-libs,ALL)
endif()

# Only a library links the fibers, so libc comes first.
add_library(probe_library SHARED)
target_link_libraries(probe_library PRIVATE probe blocking_0)
add_executable(linking_host ${here}/host.cpp)
linking_test(fibers_only_in_a_plugin "${refused}" linking_host $<TARGET_FILE:probe_library>)
if(NOT VTLIMIT_STATIC)
  linking_program(fibers_only_in_a_library "${refused}" LINK probe_library)
endif()

linking_program(calls_from_a_plugin "${parks}" SOURCES through_plugin.cpp LINK probe)
set_tests_properties(linking.calls_from_a_plugin PROPERTIES
  ENVIRONMENT PLUGIN=$<TARGET_FILE:blocking_2>)
