find_package(glfw3 REQUIRED)

cuscope_program(cuscope_endurance_tests ${PROJECT_SOURCE_DIR}/tests/support/backend_main.cpp)
cuscope_optimize(cuscope_endurance_tests -O0)
target_compile_definitions(cuscope_endurance_tests PRIVATE CUSCOPE_TEST_IN_WINDOW)
target_link_libraries(cuscope_endurance_tests PRIVATE
    cuscope_test_main cuscope::viewer cuscope_glad fmt::fmt glfw glm::glm PNG::PNG)

# AddressSanitizer would keep freed memory resident.
set(launcher LAUNCHER ${CMAKE_COMMAND} -E env ASAN_OPTIONS=quarantine_size_mb=0:malloc_context_size=0
                      ${PROJECT_SOURCE_DIR}/tests/support/with-display)
cuscope_tests(cuscope_endurance_tests rounds_test.cpp BACKENDS cpu staged direct ${launcher})
set_tests_properties(rounds_test.cpu PROPERTIES RESOURCE_LOCK display)
set(wholeGpu rounds_test.staged rounds_test.direct)
if(CUSCOPE_HAS_CUDA)
    cuscope_tests(cuscope_endurance_tests full_gpu_test.cpp BACKENDS staged direct ${launcher})
    list(APPEND wholeGpu full_gpu_test.staged full_gpu_test.direct)
endif()
set_tests_properties(${wholeGpu} PROPERTIES RUN_SERIAL ON)
