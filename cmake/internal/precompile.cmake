# Read by the sanitizer presets. They do not optimise, so most of their time goes to headers.

function(vtlimit_precompile_headers)
  set(standard <algorithm> <atomic> <chrono> <condition_variable> <functional> <memory> <mutex>
    <stop_token> <string> <thread> <vector>)
  target_precompile_headers(vtlimit_core PRIVATE ${standard})
  target_precompile_headers(vtlimit_fiber PRIVATE ${standard})
  target_precompile_headers(vtlimit_test_support PRIVATE ${standard} <filesystem>)
  target_precompile_headers(fiber_test PRIVATE ${standard} <gtest/gtest.h>)
endfunction()

cmake_language(DEFER CALL vtlimit_precompile_headers)
