find_package(Catch2 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

cuscope_library(test_main support/catch_main.cpp support/catch_runner.cpp)
cuscope_optimize(cuscope_test_main -O0)
target_link_libraries(cuscope_test_main PUBLIC Catch2::Catch2 cuscope::core)
target_compile_definitions(cuscope_test_main PUBLIC CUSCOPE_CATCH_VERSION=${Catch2_VERSION_MAJOR})
if(MSVC)
    target_sources(cuscope_test_main INTERFACE support/utf8.manifest)
endif()

# cuscope_tests(PROGRAM FILE... [BACKENDS NAME...] [LAUNCHER COMMAND...]) adds the files to a test program, and a
# CTest entry for each file on each back end.
function(cuscope_tests program)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BACKENDS;LAUNCHER")
    target_sources(${program} PRIVATE ${arg_UNPARSED_ARGUMENTS})
    foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(GET file STEM stem)
        set(command ${arg_LAUNCHER} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}>
                    --filenames-as-tags "[#${stem}]")
        if(NOT arg_BACKENDS)
            add_test(NAME ${stem} COMMAND ${command})
        endif()
        foreach(backend IN LISTS arg_BACKENDS)
            add_test(NAME ${stem}.${backend} COMMAND ${command})
            set_tests_properties(${stem}.${backend} PROPERTIES
                ENVIRONMENT CUSCOPE_TEST_BACKEND=${backend} SKIP_RETURN_CODE 77)
        endforeach()
    endforeach()
endfunction()

set(backendSupport backend_main.cpp process.cpp process_$<IF:$<BOOL:${WIN32}>,windows,posix>.cpp)
list(TRANSFORM backendSupport PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/support/)

add_test(NAME architectures_test COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.cmake)
add_subdirectory(viewer/io)
add_subdirectory(viewer/live)
if(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Windows)$")
    add_subdirectory(viewer/web)
endif()
if(CUSCOPE_HAS_CUDA)
    add_subdirectory(manual)
endif()

cuscope_program(cuscope_tests ${backendSupport})
cuscope_optimize(cuscope_tests -O0)
target_link_libraries(cuscope_tests PRIVATE
    cuscope_test_main cuscope::viewer cuscope_glad fmt::fmt glm::glm nlohmann_json::nlohmann_json PNG::PNG)
add_dependencies(cuscope_tests cuscope)

set(everywhere BACKENDS cpu staged direct)
cuscope_tests(cuscope_tests
    interop/tensor_of_test.cpp interop/tensor_test.cpp interop/view_test.cpp viewer/manual_test.cpp viewer/usage_test.cpp)
set_source_files_properties(viewer/manual_test.cpp PROPERTIES COMPILE_DEFINITIONS CUSCOPE_DOCS="${PROJECT_SOURCE_DIR}/docs")
cuscope_tests(cuscope_tests
    kernels/compare_test.cpp kernels/convert_test.cpp kernels/measures_test.cpp kernels/rays_test.cpp kernels/resample_test.cpp
    kernels/elements_test.cpp kernels/plot_test.cpp kernels/points_test.cpp kernels/sampler_test.cpp
    kernels/tiles_test.cpp kernels/tone_test.cpp viewer/cloud_test.cpp viewer/parts_test.cpp viewer/reading_test.cpp
    viewer/tensor_view_test.cpp
    viewer/info_test.cpp viewer/output_test.cpp viewer/panes_test.cpp viewer/scene_test.cpp viewer/session_test.cpp
    viewer/background_test.cpp viewer/tolerance_test.cpp viewer/volume_test.cpp ${everywhere})

if(WIN32)
    cuscope_tests(cuscope_tests viewer/win32_window_test.cpp ${everywhere})
    # It reads the screen, where another test's window could cover its own.
    set_tests_properties(win32_window_test.cpu win32_window_test.staged win32_window_test.direct
        PROPERTIES RUN_SERIAL ON)
elseif(NOT APPLE)
    find_package(X11 REQUIRED)
    target_link_libraries(cuscope_tests PRIVATE X11::X11)
    cuscope_tests(cuscope_tests viewer/linux_test.cpp ${everywhere})
    cuscope_tests(cuscope_tests viewer/window_test.cpp ${everywhere}
        LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/support/with-display)
    set_tests_properties(window_test.cpu window_test.staged window_test.direct PROPERTIES RESOURCE_LOCK display)
    add_subdirectory(viewer/endurance)
endif()

if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_tests PRIVATE support/volumes.cu)
    cuscope_tests(cuscope_tests
        interop/sharing_test.cpp interop/surface_test.cu interop/texture_object_test.cu kernels/device_test.cpp
        kernels/planted_bugs_test.cu BACKENDS staged direct)
endif()

if(TARGET cuscope::cuda)
    # The stand-in defines every CUDA call that interop makes, so the linker takes nothing from the real runtime.
    cuscope_program(cuscope_stand_in_tests
        interop/failure_test.cpp interop/sharing_test.cpp interop/stand_in_objects.cpp interop/stand_in_runtime.cpp)
    cuscope_optimize(cuscope_stand_in_tests -O0)
    target_link_libraries(cuscope_stand_in_tests PRIVATE cuscope_test_main cuscope::interop cuscope_glad)
    target_include_directories(cuscope_stand_in_tests PRIVATE ${PROJECT_SOURCE_DIR}/kernels/include)
    cuscope_tests(cuscope_stand_in_tests interop/call_order_test.cpp)
    foreach(stem IN ITEMS failure_test sharing_test)
        foreach(name IN ITEMS stand_in stand_in_gl33)
            add_test(NAME ${stem}.${name} COMMAND cuscope_stand_in_tests --filenames-as-tags "[#${stem}]")
        endforeach()
        set_tests_properties(${stem}.stand_in_gl33 PROPERTIES
            ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=3.3;MESA_EXTENSION_OVERRIDE=-GL_ARB_buffer_storage")
    endforeach()
    if(WIN32)
        target_sources(cuscope_stand_in_tests PRIVATE interop/plain_d3d11.cpp interop/stand_in_d3d11.cpp)
        target_link_libraries(cuscope_stand_in_tests PRIVATE d3d11)
        cuscope_tests(cuscope_stand_in_tests interop/d3d11_bytes_test.cpp interop/d3d11_rules_test.cpp)
    endif()
endif()
