if(NOT TARGET vtlimit::fiber)
  return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(tested_clients REQUIRED IMPORTED_TARGET hiredis libcurl libmariadb libpq)

vtlimit_add_test(clients
  SOURCES clients_test.cpp
  LIBRARIES vtlimit::fiber PkgConfig::tested_clients)
