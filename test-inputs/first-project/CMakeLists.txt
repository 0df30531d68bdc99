cmake_minimum_required(VERSION 3.25)
project(first LANGUAGES CXX)

find_package(vtlimit REQUIRED)
add_compile_options(-Wall -Wextra -Werror)

add_library(service src/service.cpp)
target_include_directories(service PUBLIC include)
vt_weave(service)

add_executable(app src/main.cpp src/unrelated.cpp)
vt_weave(app)
target_link_libraries(app service)
