if(NOT CUSCOPE_HAS_CUDA)
    return()
endif()
find_package(glfw3 3.3 REQUIRED)
find_package(OpenGL REQUIRED)

cuscope_program(example_own_kernel own_kernel.cu)
target_link_libraries(example_own_kernel PRIVATE cuscope::interop cuscope::kernels glfw OpenGL::GL)
