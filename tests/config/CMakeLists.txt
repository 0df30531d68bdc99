if(NOT TARGET vtlimit::config)
  return()
endif()

find_package(tomlplusplus CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_package(OpenSSL REQUIRED)

set(config ${PROJECT_SOURCE_DIR}/runtime/config)
vtlimit_add_test(config
  SOURCES apollo_test.cpp consul_test.cpp file_test.cpp http_test.cpp nacos_test.cpp
          parser_test.cpp stand_in.cpp staircase.cpp watch_test.cpp ${config}/settings_parser.cpp
  LIBRARIES vtlimit::config tomlplusplus::tomlplusplus PkgConfig::httplib OpenSSL::SSL)
target_include_directories(config_test PRIVATE ${config})

vtlimit_compile_as_cxx17(config header_cxx17.cpp)
