find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(cuscope_python STABLE_ABI NB_SUPPRESS_WARNINGS array.cpp figure.cpp inspection.cpp module.cpp source.cpp)
cuscope_configure(cuscope_python)
target_link_libraries(cuscope_python PRIVATE cuscope::viewer fmt::fmt glm::glm)
target_compile_definitions(cuscope_python PRIVATE CUSCOPE_VERSION="${PROJECT_VERSION}")
set_target_properties(cuscope_python PROPERTIES OUTPUT_NAME _native)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # It keeps its CUDA runtime to itself, and loads on a machine that has no GL.
    target_link_options(cuscope_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
endif()

if(SKBUILD)
    install(TARGETS cuscope_python DESTINATION .)
endif()
