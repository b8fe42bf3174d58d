include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)

# The format table takes GL's constants from the loader's header, and calls nothing.
cuscope_library(core src/axes.cpp src/format_table.cpp src/tensor.cpp src/tensor_of.cpp src/view.cpp)
target_link_libraries(cuscope_core PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(cuscope_core SYSTEM PRIVATE $<TARGET_PROPERTY:cuscope_glad,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(cuscope_core cuscope_glad)

cuscope_library(interop src/gl.cpp src/gl_buffer.cpp src/gl_texture.cpp)
target_link_libraries(cuscope_interop PUBLIC cuscope::core PRIVATE cuscope_glad)
if(WIN32)
    target_sources(cuscope_interop PRIVATE src/platform_wgl.cpp)
    target_link_libraries(cuscope_interop PRIVATE opengl32)
elseif(APPLE)
    target_sources(cuscope_interop PRIVATE src/platform_cgl.cpp)
    target_link_libraries(cuscope_interop PRIVATE "-framework OpenGL")
else()
    find_package(OpenGL REQUIRED COMPONENTS EGL)
    target_sources(cuscope_interop PRIVATE src/platform_egl.cpp)
    target_link_libraries(cuscope_interop PRIVATE OpenGL::EGL ${CMAKE_DL_LIBS})
endif()

# Nothing here is a kernel, so MinGW, which nvcc does not take as its host compiler, needs only the runtime's DLL.
set(CUSCOPE_CUDA_RUNTIME "" CACHE PATH "For MinGW: the folder with include/ and bin/ of CUDA's runtime for Windows")
if(CUSCOPE_HAS_CUDA OR CUSCOPE_CUDA_RUNTIME)
    cuscope_library(cuda
        src/array_fill.cpp src/cuda_array.cpp src/cuda_support.cpp src/device_buffer.cpp src/release_after.cpp
        src/sampling_rules.cpp src/stream.cpp src/texture_object.cpp)
    target_link_libraries(cuscope_cuda PUBLIC cuscope::core)
    if(CUSCOPE_HAS_CUDA)
        target_link_libraries(cuscope_cuda PUBLIC $<BUILD_INTERFACE:CUDA::cudart_static> $<INSTALL_INTERFACE:cuscope::cudart>)
    else()
        find_file(CUSCOPE_CUDA_DLL NAMES cudart64_13.dll cudart64_12.dll REQUIRED NO_CMAKE_FIND_ROOT_PATH
                  HINTS ${CUSCOPE_CUDA_RUNTIME} PATH_SUFFIXES bin bin/x64 bin/x86_64)
        target_include_directories(cuscope_cuda SYSTEM PUBLIC $<BUILD_INTERFACE:${CUSCOPE_CUDA_RUNTIME}/include>)
        target_link_libraries(cuscope_cuda PUBLIC ${CUSCOPE_CUDA_DLL})
    endif()

    target_sources(cuscope_interop PRIVATE
        src/cuda_texture.cpp src/cuda_vertex_buf.cpp src/gl_link.cpp src/host_stage.cpp src/link.cpp
        src/mapping.cpp)
    target_link_libraries(cuscope_interop PUBLIC cuscope::cuda)
    if(WIN32)
        target_sources(cuscope_interop PRIVATE src/d3d11_cuda_texture.cpp src/d3d11_support.cpp src/d3d11_texture.cpp)
        target_link_libraries(cuscope_interop PRIVATE dxgi)
    endif()
endif()
