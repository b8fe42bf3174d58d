include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)

# The format table takes GL's constants from the loader's header, and calls nothing.
cuscope_library(core src/format_table.cpp src/tensor_reading.cpp src/view.cpp)
target_include_directories(cuscope_core SYSTEM PRIVATE $<TARGET_PROPERTY:cuscope_glad,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(cuscope_core cuscope_glad)

find_package(OpenGL REQUIRED COMPONENTS EGL)
cuscope_library(interop src/gl.cpp src/gl_buffer.cpp src/gl_texture.cpp src/platform_egl.cpp)
target_link_libraries(cuscope_interop PUBLIC cuscope::core PRIVATE cuscope_glad OpenGL::EGL)

if(CUSCOPE_HAS_CUDA)
    cuscope_library(cuda
        src/cuda_array.cpp src/cuda_support.cpp src/device_buffer.cpp src/release_after.cpp src/sampling_rules.cpp
        src/stream.cpp src/texture_object.cpp)
    target_link_libraries(cuscope_cuda PUBLIC cuscope::core CUDA::cudart_static)

    target_sources(cuscope_interop PRIVATE
        src/cuda_texture.cpp src/cuda_vertex_buf.cpp src/host_stage.cpp src/link.cpp src/mapped_objects.cpp
        src/mapping.cpp)
    target_link_libraries(cuscope_interop PUBLIC cuscope::cuda)
endif()
