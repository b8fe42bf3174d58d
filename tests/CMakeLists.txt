find_package(Catch2 REQUIRED)

cuscope_library(test_main support/catch_main.cpp)
target_link_libraries(cuscope_test_main PUBLIC Catch2::Catch2 cuscope::core)
target_compile_definitions(cuscope_test_main PUBLIC CUSCOPE_CATCH_VERSION=${Catch2_VERSION_MAJOR})

# cuscope_tests(PROGRAM FILE...) adds the files to a test program, and a CTest entry for each.
function(cuscope_tests program)
    target_sources(${program} PRIVATE ${ARGN})
    foreach(file IN LISTS ARGN)
        cmake_path(GET file STEM stem)
        add_test(NAME ${stem} COMMAND ${program} --filenames-as-tags "[#${stem}]")
    endforeach()
endfunction()

add_subdirectory(viewer/io)
