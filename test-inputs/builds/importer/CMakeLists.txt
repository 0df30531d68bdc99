# Never names vtlimit. The package is found in a subdirectory, whose imported targets the top
# directory cannot see, and then at the top.
cmake_minimum_required(VERSION 3.25)
project(importer LANGUAGES CXX)
include(../common.cmake)

add_subdirectory(inner)
if(FIND_AT_TOP)
  find_package(client REQUIRED)
  add_executable(outer main.cpp)
  target_link_libraries(outer client::client)
endif()
