if(NOT TARGET vtlimit::config OR NOT TARGET vtlimit::prometheus OR NOT TARGET vtlimit::fiber)
  return()
endif()

add_executable(monitored main.cpp)
vtlimit_own_code(monitored)
target_link_libraries(monitored PRIVATE vtlimit::config vtlimit::fiber vtlimit::prometheus)
vt_weave(monitored)
