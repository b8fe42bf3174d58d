# Builds for MinGW the libraries that Debian packages only for Linux. scripts/setup-windows unpacks each one's source
# into SOURCES, under the name of its Debian source package.
cmake_minimum_required(VERSION 3.22)
project(cuscope_mingw_libraries LANGUAGES C CXX)
find_package(ZLIB REQUIRED)

# library(NAME FOLDER SOURCES GLOB... HEADERS GLOB... [INTO FOLDER]) builds and installs a static library.
function(library name folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" INTO "SOURCES;HEADERS")
    list(TRANSFORM arg_SOURCES PREPEND ${SOURCES}/${folder}/)
    list(TRANSFORM arg_HEADERS PREPEND ${SOURCES}/${folder}/)
    file(GLOB sources ${arg_SOURCES})
    file(GLOB headers ${arg_HEADERS})
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PRIVATE ${SOURCES}/${folder} ${ZLIB_INCLUDE_DIRS})
    install(TARGETS ${name} EXPORT ${name} INCLUDES DESTINATION include)
    install(FILES ${headers} DESTINATION include/${arg_INTO})
endfunction()

library(bz2 bzip2 SOURCES blocksort.c bzlib.c *compress.c *table.c huffman.c HEADERS bzlib.h)
library(csv libcsv SOURCES libcsv.c HEADERS csv.h)
library(gif giflib SOURCES ?gif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c HEADERS gif_lib.h)

file(WRITE ${SOURCES}/libexif/config.h "#define GETTEXT_PACKAGE \"libexif\"\n")
file(WRITE ${SOURCES}/libexif/libexif/_stdint.h "#include <stdint.h>\n")
library(exif libexif SOURCES libexif/*.c libexif/*/*.c HEADERS libexif/*.h INTO libexif)

library(znz nifticlib SOURCES znzlib/znzlib.c HEADERS znzlib/*.h)
library(nifti2 nifticlib SOURCES nifti2/nifti2_io.c HEADERS nifti2/nifti*.h)
target_include_directories(nifti2 PRIVATE ${SOURCES}/nifticlib/znzlib)

configure_file(${SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt ${SOURCES}/libpng1.6/pnglibconf.h COPYONLY)
library(png libpng1.6 SOURCES png.c png[egmprsw]*.c pngtrans.c HEADERS png.h png*conf.h)

foreach(part IN ITEMS ENABLE_SHARED WITH_SIMD WITH_TURBOJPEG)
    set(${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${SOURCES}/libjpeg-turbo jpeg)

foreach(part IN ITEMS DOCS EXAMPLES TESTS)
    set(GLFW_BUILD_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${SOURCES}/glfw3 glfw)

library(imgui imgui
    SOURCES imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp backends/*_opengl3.cpp
    HEADERS imgui.h imconfig.h backends/*_opengl3.h)
target_link_libraries(imgui PRIVATE imm32)
install(EXPORT imgui NAMESPACE imgui:: FILE imgui-config.cmake DESTINATION lib/cmake/imgui)

set(FMT_INSTALL ON CACHE BOOL "")
add_subdirectory(${SOURCES}/fmtlib fmt)

# Libraries that are only headers are the same for every platform. Catch2's compiled main is left out.
foreach(folder IN ITEMS catch2 CLI fast_float glm nlohmann stb)
    install(DIRECTORY /usr/include/${folder} DESTINATION include)
endforeach()
foreach(folder IN ITEMS lib/cmake/Catch2 lib/cmake/FastFloat share/cmake/CLI11 share/cmake/glm
                        share/cmake/nlohmann_json)
    install(DIRECTORY /usr/${folder}/ DESTINATION ${folder} PATTERN *Targets-*.cmake EXCLUDE)
endforeach()
