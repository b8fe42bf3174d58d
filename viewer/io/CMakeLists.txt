find_package(BZip2 REQUIRED)
find_package(GIF 5.1 REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_path(CUSCOPE_NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(CUSCOPE_NIFTI_LIBRARY nifti2 REQUIRED)
find_path(CUSCOPE_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Exif REQUIRED IMPORTED_TARGET libexif)

cuscope_library(io
    array_reading.cpp atomic_write.cpp grid.cpp header_fields.cpp header_text.cpp input.cpp orientation.cpp
    payload.cpp raster.cpp read_file.cpp read_options.cpp rescale.cpp stb_decoder.cpp unpacker.cpp
    write_npy.cpp write_png.cpp
    formats/bmp.cpp formats/gif.cpp formats/hdr.cpp formats/jpeg.cpp formats/npy.cpp formats/pfm.cpp formats/png.cpp
    formats/pnm.cpp formats/raw.cpp formats/tga.cpp
    formats/metaimage.cpp formats/nifti.cpp formats/nrrd.cpp
    formats/dicom.cpp formats/dicom_attributes.cpp formats/dicom_header.cpp formats/dicom_pixels.cpp
    formats/dicom_series.cpp formats/dicom_stack.cpp)
target_include_directories(cuscope_io SYSTEM PRIVATE ${CUSCOPE_NIFTI_INCLUDE_DIR} ${CUSCOPE_STB_INCLUDE_DIR})
target_link_libraries(cuscope_io PUBLIC cuscope::core
    PRIVATE BZip2::BZip2 fmt::fmt GIF::GIF PkgConfig::Exif PNG::PNG ZLIB::ZLIB ${CUSCOPE_NIFTI_LIBRARY})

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

# Debian's GDCMConfig.cmake names programs and bindings that libgdcm-dev does not install, so the parts are found singly.
option(CUSCOPE_USE_GDCM "Read JPEG-compressed DICOM files if GDCM is found" ON)
find_path(CUSCOPE_GDCM_INCLUDE_DIR gdcmJPEGCodec.h PATH_SUFFIXES gdcm-3.2 gdcm-3.0)
if(CUSCOPE_USE_GDCM AND CUSCOPE_GDCM_INCLUDE_DIR)
    add_library(cuscope_gdcm INTERFACE IMPORTED GLOBAL)
    target_include_directories(cuscope_gdcm INTERFACE ${CUSCOPE_GDCM_INCLUDE_DIR})
    foreach(part IN ITEMS MSFF DSED Common)
        find_library(CUSCOPE_GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
        target_link_libraries(cuscope_gdcm INTERFACE ${CUSCOPE_GDCM_${part}_LIBRARY})
    endforeach()
    target_sources(cuscope_io PRIVATE formats/dicom_jpeg.cpp)
    target_link_libraries(cuscope_io PRIVATE cuscope_gdcm)
else()
    message(STATUS "Without GDCM 3, this build will not read JPEG-compressed DICOM files")
    target_sources(cuscope_io PRIVATE formats/dicom_jpeg_absent.cpp)
endif()
