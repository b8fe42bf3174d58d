find_package(glm REQUIRED)
find_package(ZLIB REQUIRED)

cuscope_program(cuscope_make_samples make_clouds.cpp make_phantom.cpp make_samples.cpp)
target_link_libraries(cuscope_make_samples PRIVATE cuscope::io cuscope::kernels glm::glm ZLIB::ZLIB)
