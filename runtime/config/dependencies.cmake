# Finds what vtlimit::config links, or sets _vtlimit_missing to the Debian packages that it lacks.
# The users of an installed shared library need none of it.
get_target_property(_vtlimit_installed vtlimit::core IMPORTED)
get_target_property(_vtlimit_type vtlimit::core TYPE)
if(_vtlimit_installed AND _vtlimit_type STREQUAL "SHARED_LIBRARY")
  return()
endif()

find_package(CURL 7.68 QUIET)
find_package(OpenSSL QUIET COMPONENTS Crypto)
if(NOT CURL_FOUND)
  string(APPEND _vtlimit_missing " libcurl4-openssl-dev")
endif()
if(NOT OpenSSL_FOUND)
  string(APPEND _vtlimit_missing " libssl-dev")
endif()
string(STRIP "${_vtlimit_missing}" _vtlimit_missing)
