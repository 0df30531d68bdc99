# The check of a project in C and C++, in which one of two programs is interposed.
cmake_minimum_required(VERSION 3.25)
project(checked LANGUAGES C CXX)
find_package(vtlimit REQUIRED)

add_executable(service legacy.c service.cpp)
vt_interpose(service limits.hpp)

add_executable(tool tool.cpp)

vt_add_check(check-limits)
vt_add_check(check-service EXCLUDE tool.cpp)
