find_package(GIF 5.1 REQUIRED)
find_package(PNG REQUIRED)
find_path(CUSCOPE_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Exif REQUIRED IMPORTED_TARGET libexif)

cuscope_library(io
    array_reading.cpp atomic_write.cpp header_text.cpp input.cpp orientation.cpp raster.cpp read_file.cpp
    read_options.cpp stb_decoder.cpp write_npy.cpp write_png.cpp
    formats/bmp.cpp formats/gif.cpp formats/hdr.cpp formats/jpeg.cpp formats/npy.cpp formats/pfm.cpp formats/png.cpp
    formats/pnm.cpp formats/raw.cpp formats/tga.cpp)
target_include_directories(cuscope_io SYSTEM PRIVATE ${CUSCOPE_STB_INCLUDE_DIR})
target_link_libraries(cuscope_io PUBLIC cuscope::core PRIVATE fmt::fmt GIF::GIF PkgConfig::Exif PNG::PNG)

find_package(OpenEXR 3 CONFIG QUIET)
if(OpenEXR_FOUND)
    target_sources(cuscope_io PRIVATE formats/exr.cpp formats/exr_channels.cpp)
    target_link_libraries(cuscope_io PRIVATE OpenEXR::OpenEXR)
else()
    message(STATUS "OpenEXR 3 was not found, so this build will not read EXR files")
    target_sources(cuscope_io PRIVATE formats/exr_absent.cpp)
endif()

find_package(TIFF 4.1 QUIET)
if(TIFF_FOUND)
    target_sources(cuscope_io PRIVATE
        formats/tiff.cpp formats/tiff_description.cpp formats/tiff_file.cpp formats/tiff_page.cpp)
    target_link_libraries(cuscope_io PRIVATE TIFF::TIFF)
else()
    message(STATUS "libtiff was not found, so this build will not read TIFF files")
    target_sources(cuscope_io PRIVATE formats/tiff_absent.cpp)
endif()
