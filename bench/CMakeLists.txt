find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)

cuscope_program(cuscope_bench cpu.cpp main.cpp report.cpp)
cuscope_optimize(cuscope_bench -O1)
target_link_libraries(cuscope_bench PRIVATE cuscope::viewer cuscope_glad fmt::fmt glm::glm nlohmann_json::nlohmann_json)
if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_bench PRIVATE
        clouds.cpp frames.cpp gpu_time.cu kernels.cpp landscape.cu large_volume.cpp meshes.cpp picture.cu
        rivals.cu volumes.cu wave.cu)
endif()
if(CUSCOPE_HAS_CUDA AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    cuscope_program(cuscope_bench_live live.cu picture.cu report.cpp)
    target_link_libraries(cuscope_bench_live PRIVATE cuscope::client fmt::fmt)
endif()
