find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(PNG REQUIRED)

cuscope_program(cuscope_live_tests ${PROJECT_SOURCE_DIR}/tests/support/backend_main.cpp)
cuscope_optimize(cuscope_live_tests -O0)
target_link_libraries(cuscope_live_tests PRIVATE cuscope_test_main cuscope::viewer cuscope_glad fmt::fmt glm::glm PNG::PNG)

set(everywhere BACKENDS cpu staged direct)
cuscope_tests(cuscope_live_tests frame_test.cpp)
cuscope_tests(cuscope_live_tests live_sources_test.cpp offscreen_viewer_test.cpp ${everywhere})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    cuscope_tests(cuscope_live_tests codec_test.cpp slots_test.cpp turns_test.cpp version1_test.cpp)
    set_source_files_properties(version1_test.cpp PROPERTIES
        COMPILE_DEFINITIONS CUSCOPE_VERSION1_FILES="${CMAKE_CURRENT_SOURCE_DIR}/version1")
    cuscope_tests(cuscope_live_tests channel_test.cpp ${everywhere})
endif()
