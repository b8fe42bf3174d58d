find_package(glfw3 3.3 REQUIRED)
find_package(OpenGL REQUIRED)

cuscope_program(example_recover_pose recover_pose.cpp)
target_link_libraries(example_recover_pose PRIVATE cuscope::kernels glfw OpenGL::GL)
if(WIN32 OR APPLE)
    add_test(NAME example_recover_pose COMMAND example_recover_pose once)
else()
    add_test(NAME example_recover_pose
             COMMAND ${PROJECT_SOURCE_DIR}/tests/support/with-display $<TARGET_FILE:example_recover_pose> once)
endif()
set_tests_properties(example_recover_pose PROPERTIES RESOURCE_LOCK display)

if(CUSCOPE_HAS_CUDA)
    cuscope_program(example_own_kernel own_kernel.cu)
    target_link_libraries(example_own_kernel PRIVATE cuscope::interop cuscope::kernels glfw OpenGL::GL)
endif()

if(WIN32 AND TARGET cuscope::cuda)
    cuscope_program(example_d3d11_texture d3d11_texture.cpp)
    target_link_libraries(example_d3d11_texture PRIVATE cuscope::interop cuscope::kernels d3d11 glfw)
endif()

if(CUSCOPE_HAS_CUDA)
    cuscope_program(example_own_loop own_loop.cu)
    target_link_libraries(example_own_loop PRIVATE cuscope::viewer)

    foreach(name IN ITEMS simulation wave)
        cuscope_program(example_${name} ${name}.cu)
        target_link_libraries(example_${name} PRIVATE cuscope::client)
        target_compile_definitions(example_${name} PRIVATE CUSCOPE_VIEWER_PROGRAM="$<TARGET_FILE:cuscope>")
    endforeach()
endif()
