include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)

# The format table takes GL's constants from the loader's header, and calls nothing.
cuscope_library(core src/format_table.cpp src/view.cpp)
target_include_directories(cuscope_core SYSTEM PRIVATE $<TARGET_PROPERTY:cuscope_glad,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(cuscope_core cuscope_glad)
