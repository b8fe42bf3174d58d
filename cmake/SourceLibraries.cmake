# The libraries that both the Windows build and the wheel compile from Debian's source packages, in SOURCES.
find_package(ZLIB REQUIRED)

# library(NAME FOLDER SOURCES GLOB... HEADERS GLOB... [INTO FOLDER]) builds and installs a library. It is static, unless
# the list SHARED_LIBRARIES has its name.
function(library name folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" INTO "SOURCES;HEADERS")
    list(TRANSFORM arg_SOURCES PREPEND ${SOURCES}/${folder}/)
    list(TRANSFORM arg_HEADERS PREPEND ${SOURCES}/${folder}/)
    file(GLOB sources ${arg_SOURCES})
    file(GLOB headers ${arg_HEADERS})
    set(kind STATIC)
    if(name IN_LIST SHARED_LIBRARIES)
        set(kind SHARED)
    endif()
    add_library(${name} ${kind} ${sources})
    target_include_directories(${name} PRIVATE ${SOURCES}/${folder} ${ZLIB_INCLUDE_DIRS})
    install(TARGETS ${name} EXPORT ${name} INCLUDES DESTINATION include)
    install(FILES ${headers} DESTINATION include/${arg_INTO})
endfunction()

library(csv libcsv SOURCES libcsv.c HEADERS csv.h)

library(znz nifticlib SOURCES znzlib/znzlib.c HEADERS znzlib/*.h)
library(nifti2 nifticlib SOURCES nifti2/nifti2_io.c HEADERS nifti2/nifti*.h)
target_include_directories(nifti2 PRIVATE ${SOURCES}/nifticlib/znzlib)

library(imgui imgui
    SOURCES imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp backends/*_opengl3.cpp
    HEADERS imgui.h imconfig.h backends/*_opengl3.h)
install(EXPORT imgui NAMESPACE imgui:: FILE imgui-config.cmake DESTINATION lib/cmake/imgui)

set(FMT_INSTALL ON CACHE BOOL "")
add_subdirectory(${SOURCES}/fmtlib fmt)
