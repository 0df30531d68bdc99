# One client of MariaDB, with and without a limit on the library's mysql_real_query.
cmake_minimum_required(VERSION 3.25)
project(mariadb LANGUAGES CXX)
find_package(vtlimit REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mariadb REQUIRED IMPORTED_TARGET libmariadb)
add_compile_options(-Wall -Wextra -Werror)

foreach(name IN ITEMS unlimited limited)
  add_executable(${name} main.cpp)
  target_link_libraries(${name} PRIVATE PkgConfig::mariadb)
endforeach()
vt_interpose(limited limits.hpp)
