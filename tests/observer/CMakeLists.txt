vtlimit_add_test(observer SOURCES observer_test.cpp LIBRARIES vtlimit::core)

if(TARGET vtlimit::fiber)
  vtlimit_add_test(observer_fiber SOURCES fiber_test.cpp LIBRARIES vtlimit::fiber)
endif()
