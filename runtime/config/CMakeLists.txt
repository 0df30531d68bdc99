set(_vtlimit_missing "")
include(dependencies.cmake)

# Only their headers are used.
find_package(nlohmann_json CONFIG QUIET)
find_package(tomlplusplus CONFIG QUIET)
if(NOT nlohmann_json_FOUND)
  string(STRIP "${_vtlimit_missing} nlohmann-json3-dev" _vtlimit_missing)
endif()
if(NOT tomlplusplus_FOUND)
  string(STRIP "${_vtlimit_missing} libtomlplusplus-dev" _vtlimit_missing)
endif()
if(_vtlimit_missing)
  vtlimit_skip_component(config "${_vtlimit_missing}")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
vtlimit_add_component(config ${sources})
get_target_property(toml_headers tomlplusplus::tomlplusplus INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(vtlimit_config SYSTEM PRIVATE ${toml_headers})
target_link_libraries(vtlimit_config
  PUBLIC vtlimit::core
  PRIVATE CURL::libcurl OpenSSL::Crypto $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# None of this is on a caller's path.
target_compile_options(vtlimit_config PRIVATE $<$<CONFIG:Release>:-O1>)
