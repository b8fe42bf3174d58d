# Machine code from Volta to Blackwell, since an older driver cannot compile this toolkit's PTX. That is for later GPUs.
set(CMAKE_CUDA_ARCHITECTURES "70-real;75-real;80-real;86-real;89-real;90;100-real;120-real" CACHE STRING "")
set(CMAKE_CUDA_FLAGS "--threads=0 -Wno-deprecated-gpu-targets -Xfatbin=-compress-all" CACHE STRING "")
set(CUSCOPE_PRIVATE_CUDA_RUNTIME ON CACHE BOOL "")
set(CUSCOPE_WERROR ON CACHE BOOL "")
