# A woven library that installs a package of its own, for ../importer.
cmake_minimum_required(VERSION 3.25)
project(exported LANGUAGES CXX)
include(../common.cmake)
find_package(vtlimit REQUIRED)

add_library(client STATIC client.cpp)
target_include_directories(client PUBLIC $<INSTALL_INTERFACE:include>)
vt_weave(client)

install(TARGETS client EXPORT client-targets)
install(FILES client.hpp TYPE INCLUDE)
install(EXPORT client-targets NAMESPACE client:: DESTINATION lib/cmake/client)
install(FILES client-config.cmake DESTINATION lib/cmake/client)
