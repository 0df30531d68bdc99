find_package(PkgConfig)
pkg_check_modules(refresh_clients QUIET IMPORTED_TARGET GLOBAL libcurl>=7.85 libmariadb)
if(NOT refresh_clients_FOUND OR NOT TARGET vtlimit::fiber)
  message(STATUS
    "price-refresh is left out: it needs vtlimit::fiber, libcurl4-openssl-dev and libmariadb-dev")
  return()
endif()

# Everything but the way that items are run, which bench/refresh also does with threads.
add_library(price_refresh_parts OBJECT
  descriptors.cpp item.cpp job.cpp main.cpp options.cpp price_table.cpp report.cpp shop.cpp
  tally.cpp url_file.cpp watcher.cpp)
vtlimit_own_code(price_refresh_parts)
target_include_directories(price_refresh_parts PUBLIC .)
target_link_libraries(price_refresh_parts PUBLIC PkgConfig::refresh_clients)

add_executable(price-refresh run_all.cpp)
vtlimit_own_code(price-refresh)
target_link_libraries(price-refresh PRIVATE price_refresh_parts vtlimit::fiber)

vt_weave(price-refresh price_refresh_parts)
