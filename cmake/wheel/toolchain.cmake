# Compiles for glibc 2.28, and finds only the libraries that scripts/setup-wheel has put into .cache/wheel.
get_filename_component(cuscopeWheel ${CMAKE_CURRENT_LIST_DIR}/../../.cache/wheel ABSOLUTE)
set(cuscopeTools ${cuscopeWheel}/tools)

set(CMAKE_C_COMPILER ${cuscopeTools}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${cuscopeTools}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_CUDA_COMPILER ${cuscopeTools}/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CUDAToolkit_ROOT ${cuscopeTools}/targets/x86_64-linux)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(CMAKE_PREFIX_PATH ${cuscopeWheel}/prefix ${cuscopeTools} ${cuscopeWheel}/gdcm)
set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
set(ENV{PKG_CONFIG_LIBDIR} ${cuscopeTools}/lib/pkgconfig)

# libgcc stays shared, so that a process has one unwinder.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -Wl,--exclude-libs,ALL")
set(CMAKE_MODULE_LINKER_FLAGS_INIT -static-libstdc++)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static-libstdc++)
