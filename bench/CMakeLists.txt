# Benchmarks are configured with the tests, whose servers some of them share, and built only when
# asked for by name.
vtlimit_add_subdirectories()
