# Benchmarks are configured with the tests, and built only when asked for by name.
add_subdirectory(peers)
