cuscope_library(kernels
    src/compare.cpp src/compared_pair.cpp src/pattern.cpp
    src/convert.cpp src/cpu_engine.cpp src/cpu_inspection.cpp src/cpu_layer_engine.cpp src/cpu_render.cpp src/cpu_tensor_engine.cpp
    src/cpu_volume_engine.cpp src/footprint.cpp src/painting.cpp src/parallel.cpp src/plot.cpp src/points.cpp src/ray_setup.cpp src/rays.cpp
    src/strided.cpp src/tensor_kernels.cpp src/texture3d.cpp src/tone.cpp src/video_decoder.cpp)
target_link_libraries(cuscope_kernels PUBLIC cuscope::core PRIVATE Threads::Threads)
# GCC vectorizes a clamp only if comparisons are known not to trap. Results are the same.
target_compile_options(cuscope_kernels PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-trapping-math>)

target_precompile_headers(cuscope_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/src/precompiled.hpp>")

# The tests put millions of pixels through these, also in a debug build.
target_compile_options(cuscope_kernels PRIVATE $<$<AND:$<CONFIG:Debug>,$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>>:-O1>)

if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_kernels PRIVATE
        src/array_surface.cpp src/cuda_engine.cu src/cuda_inspection.cu src/cuda_layer_engine.cu src/cuda_point_engine.cu
        src/cuda_scratch.cpp src/cuda_tensor_engine.cu src/cuda_volume_engine.cu)
    target_link_libraries(cuscope_kernels PUBLIC cuscope::cuda)
endif()
