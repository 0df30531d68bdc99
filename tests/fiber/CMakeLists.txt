vtlimit_add_test(fiber
  SOURCES scheduler_test.cpp task_group_test.cpp locks_test.cpp io_test.cpp faults_test.cpp
          fine_print_test.cpp sockets_test.cpp waits_test.cpp interruptions_test.cpp
  LIBRARIES vtlimit::fiber)
