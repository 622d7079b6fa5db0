pzsim_add_tests(machine SANITIZE SOURCES faults_test.cpp)
