find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)

cuscope_program(cuscope_bench cpu.cpp main.cpp report.cpp)
cuscope_build_quickly(cuscope_bench)
target_link_libraries(cuscope_bench PRIVATE cuscope::viewer cuscope_glad fmt::fmt glm::glm nlohmann_json::nlohmann_json)
if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_bench PRIVATE
        clouds.cpp frames.cpp gpu_time.cu kernels.cpp landscape.cu picture.cu rivals.cu volumes.cu)
endif()
