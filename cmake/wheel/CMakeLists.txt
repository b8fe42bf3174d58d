# Builds the small libraries that the wheel cannot take from conda-forge, for scripts/setup-wheel.
cmake_minimum_required(VERSION 3.22)
project(cuscope_wheel_libraries LANGUAGES C CXX)
# Its licence, the LGPL, lets users replace it.
set(SHARED_LIBRARIES csv)
include(../SourceLibraries.cmake)
install(FILES ${SOURCES}/libstb/stb_image.h DESTINATION include)
