# Another project, which has GLFW and glad of its own. It finds the installed cuscope, or builds CUSCOPE_SOURCE.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

if(CUSCOPE_SOURCE)
    include(FetchContent)
    FetchContent_Declare(cuscope SOURCE_DIR ${CUSCOPE_SOURCE})
    FetchContent_MakeAvailable(cuscope)
else()
    set(COMPONENTS client viewer CACHE STRING "Those that the installed cuscope must have")
    find_package(cuscope 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(one_line one_line.cpp)
target_link_libraries(one_line PRIVATE cuscope::client)

if(TARGET cuscope::viewer)
    find_package(glfw3 REQUIRED)
    add_custom_command(
        OUTPUT glad/src/gl.c
        COMMAND ${GLAD_PYTHON} -m glad --reproducible --quiet --api gl:core=3.3 --extensions= --out-path glad c)
    add_executable(own_window own_window.cpp glad/src/gl.c)
    target_include_directories(own_window PRIVATE ${PROJECT_BINARY_DIR}/glad/include)
    target_link_libraries(own_window PRIVATE cuscope::viewer glfw)
endif()

if(NOT CUSCOPE_SOURCE)
    # Each installed header compiles alone, as C++17.
    get_target_property(includes cuscope::client INTERFACE_INCLUDE_DIRECTORIES)
    file(GLOB headers ${includes}/cuscope/*.hpp)
    add_library(headers OBJECT ${headers})
    set_source_files_properties(${headers} PROPERTIES LANGUAGE CXX HEADER_FILE_ONLY OFF COMPILE_OPTIONS -w)
    target_link_libraries(headers PRIVATE cuscope::client)
endif()
