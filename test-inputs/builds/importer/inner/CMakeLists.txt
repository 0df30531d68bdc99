find_package(client REQUIRED)
add_executable(inner ../main.cpp)
target_link_libraries(inner client::client)

find_package(Threads REQUIRED)
add_executable(unrelated unrelated.cpp)
target_link_libraries(unrelated Threads::Threads)
