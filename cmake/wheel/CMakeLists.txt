# Builds the small libraries that the wheel cannot take from conda-forge, for scripts/setup-wheel.
cmake_minimum_required(VERSION 3.22)
project(cuscope_wheel_libraries LANGUAGES C CXX)
include(../SourceLibraries.cmake)
install(FILES ${SOURCES}/libstb/stb_image.h DESTINATION include)
