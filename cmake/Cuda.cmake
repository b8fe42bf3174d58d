# Enables the CUDA language if a toolkit that compiles C++20 is found, and sets CUSCOPE_HAS_CUDA.
set(CUSCOPE_HAS_CUDA OFF)
if(NOT CUSCOPE_USE_CUDA)
    return()
endif()

if(CUSCOPE_USE_CUDA STREQUAL "REQUIRED")
    find_package(CUDAToolkit 12.0 REQUIRED)
else()
    find_package(CUDAToolkit 12.0 QUIET)
endif()
if(NOT CUDAToolkit_FOUND)
    message(NOTICE "No CUDA Toolkit 12.0 or later was found, so this build has the CPU back end only.\n"
                   "Get one from https://developer.nvidia.com/cuda-downloads, put its nvcc on PATH,\n"
                   "delete ${PROJECT_BINARY_DIR} and build again.")
    return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()

# Machine code for the GPUs that are present; with none, PTX that the driver compiles for Turing and later.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE gpus RESULT_VARIABLE failed ERROR_QUIET)
    string(REPLACE "." "" gpus "${gpus}")
    string(REGEX MATCHALL "[0-9]+" gpus "${gpus}")
    if(failed)
        set(gpus "")
    endif()
    execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known)
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    include(${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake)
    cuscope_architectures(architectures "${gpus}" "${known}")
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures")
endif()
enable_language(CUDA)

# CMake before 3.25.2 does not know that nvcc has C++20.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CUSCOPE_HAS_CUDA ON)
