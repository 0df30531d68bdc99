add_compile_options(-Wall -Wextra -Werror)
include_directories("${CMAKE_CURRENT_LIST_DIR}")
link_libraries("${PROBE}")
