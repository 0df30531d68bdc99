find_package(Boost 1.81 REQUIRED COMPONENTS fiber)

vtlimit_add_test(async
  SOURCES asio_test.cpp task_test.cpp
  LIBRARIES vtlimit::core Boost::headers)

# A program of its own, since <vt/boost_fiber.hpp> changes how every thread waits.
vtlimit_add_test(boost_fiber
  SOURCES boost_fiber_test.cpp
  LIBRARIES vtlimit::core Boost::fiber)
