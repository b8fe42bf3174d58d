find_package(PNG REQUIRED)
find_path(CUSCOPE_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Exif REQUIRED IMPORTED_TARGET libexif)

cuscope_library(io
    atomic_write.cpp input.cpp orientation.cpp raster.cpp read_file.cpp stb_decoder.cpp write_npy.cpp write_png.cpp
    formats/jpeg.cpp formats/png.cpp)
target_include_directories(cuscope_io SYSTEM PRIVATE ${CUSCOPE_STB_INCLUDE_DIR})
target_link_libraries(cuscope_io PUBLIC cuscope::core PRIVATE fmt::fmt PkgConfig::Exif PNG::PNG)
