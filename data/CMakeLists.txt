find_package(glm REQUIRED)

cuscope_program(cuscope_make_samples make_samples.cpp)
target_link_libraries(cuscope_make_samples PRIVATE cuscope::io glm::glm)
