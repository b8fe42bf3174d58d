# Builds for MinGW the libraries that Debian packages only for Linux. scripts/setup-windows unpacks each one's source
# into SOURCES, under the name of its Debian source package.
cmake_minimum_required(VERSION 3.22)
project(cuscope_mingw_libraries LANGUAGES C CXX)

# First, since it has its own GNUInstallDirs, which fails after that of CMake.
foreach(part IN ITEMS ENABLE_SHARED WITH_SIMD WITH_TURBOJPEG)
    set(${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${SOURCES}/libjpeg-turbo jpeg)

include(../SourceLibraries.cmake)
target_link_libraries(imgui PRIVATE imm32)

library(bz2 bzip2 SOURCES blocksort.c bzlib.c *compress.c *table.c huffman.c HEADERS bzlib.h)
library(gif giflib SOURCES ?gif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c HEADERS gif_lib.h)

file(WRITE ${SOURCES}/libexif/config.h "#define GETTEXT_PACKAGE \"libexif\"\n")
file(WRITE ${SOURCES}/libexif/libexif/_stdint.h "#include <stdint.h>\n")
library(exif libexif SOURCES libexif/*.c libexif/*/*.c HEADERS libexif/*.h INTO libexif)

configure_file(${SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt ${SOURCES}/libpng1.6/pnglibconf.h COPYONLY)
library(png libpng1.6 SOURCES png.c png[egmprsw]*.c pngtrans.c HEADERS png.h png*conf.h)

foreach(part IN ITEMS DOCS EXAMPLES TESTS)
    set(GLFW_BUILD_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${SOURCES}/glfw3 glfw)

# Libraries that are only headers are the same for every platform. Catch2's compiled main is left out.
foreach(folder IN ITEMS boost catch2 CLI fast_float glm nlohmann stb)
    install(DIRECTORY /usr/include/${folder} DESTINATION include)
endforeach()
foreach(folder IN ITEMS lib/cmake/Catch2 lib/cmake/FastFloat share/cmake/CLI11 share/cmake/glm
                        share/cmake/nlohmann_json)
    install(DIRECTORY /usr/${folder}/ DESTINATION ${folder} PATTERN *Targets-*.cmake EXCLUDE)
endforeach()
