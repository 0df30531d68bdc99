# hiredis is linked privately, so users of an installed shared library do not need its headers.
get_target_property(_vtlimit_imported vtlimit::core IMPORTED)
get_target_property(_vtlimit_type vtlimit::core TYPE)
if(_vtlimit_imported AND _vtlimit_type STREQUAL "SHARED_LIBRARY")
  return()
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(vtlimit_hiredis QUIET IMPORTED_TARGET GLOBAL hiredis>=0.14)
endif()
if(NOT TARGET PkgConfig::vtlimit_hiredis)
  set(_vtlimit_missing "libhiredis-dev and pkgconf")
endif()
