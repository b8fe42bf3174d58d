# Defines cuscope_imgui: Dear ImGui with its OpenGL 3 back end, as vcpkg, conda-forge or Debian packages it.
add_library(cuscope_imgui INTERFACE)
find_package(imgui CONFIG QUIET)
if(imgui_FOUND)
    target_link_libraries(cuscope_imgui INTERFACE imgui::imgui)
else()
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
    find_path(IMGUI_BACKENDS_DIR imgui_impl_opengl3.h HINTS ${IMGUI_INCLUDE_DIRS} PATH_SUFFIXES backends
              NO_DEFAULT_PATH REQUIRED)
    target_include_directories(cuscope_imgui SYSTEM INTERFACE ${IMGUI_BACKENDS_DIR})
    target_link_libraries(cuscope_imgui INTERFACE PkgConfig::IMGUI  ${CMAKE_DL_LIBS})
endif()
