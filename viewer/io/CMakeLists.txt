list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake/modules)
find_package(BZip2 REQUIRED)
find_package(Csv REQUIRED)
find_package(Exif REQUIRED)
find_package(FastFloat REQUIRED)
find_package(GIF 5.1 REQUIRED)
find_package(JPEG REQUIRED)
find_package(Nifti2 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_path(CUSCOPE_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

cuscope_library(io
    atomic_write.cpp grid.cpp header_fields.cpp header_text.cpp input.cpp orientation.cpp
    payload.cpp raster.cpp read_file.cpp read_options.cpp rescale.cpp stb_decoder.cpp unpacker.cpp
    cloud.cpp coco.cpp faces.cpp records.cpp text_lines.cpp write_npy.cpp write_animation.cpp write_png.cpp
    file_formats.cpp list_parts.cpp stored_array.cpp zip.cpp
    formats/npz.cpp formats/pickle.cpp formats/pickle_search.cpp formats/pickled_tensor.cpp formats/safetensors.cpp
    formats/torch.cpp
    light.cpp formats/flo.cpp formats/mrc.cpp
    formats/bmp.cpp formats/gif.cpp formats/hdr.cpp formats/jpeg.cpp formats/npy.cpp formats/pfm.cpp formats/png.cpp
    formats/pnm.cpp formats/raw.cpp formats/tga.cpp
    formats/kitti.cpp formats/lzf.cpp formats/pcd.cpp formats/ply.cpp formats/xyz.cpp formats/xyz_row.cpp
    formats/las.cpp formats/obj.cpp formats/stl.cpp formats/xyz_columns.cpp formats/xyz_table.cpp
    formats/metaimage.cpp formats/nifti.cpp formats/nrrd.cpp
    files_of.cpp segment_ids.cpp straighten.cpp formats/slicer_segments.cpp
    formats/dicom_acquisitions.cpp formats/dicom_lookup_table.cpp formats/dicom_search.cpp
    formats/dicom_segment_grid.cpp formats/dicom_segmentation.cpp
    formats/dicom.cpp formats/dicom_attributes.cpp formats/dicom_header.cpp formats/dicom_pixels.cpp
    formats/dicom_series.cpp formats/dicom_stack.cpp)
target_include_directories(cuscope_io SYSTEM PRIVATE ${CUSCOPE_STB_INCLUDE_DIR})
# A Part names types from the kernels' headers, but no reader calls a kernel.
target_include_directories(cuscope_io PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels/include>)
target_link_libraries(cuscope_io PUBLIC cuscope::core
    PRIVATE BZip2::BZip2 Exif::Exif fmt::fmt GIF::GIF JPEG::JPEG Nifti2::Nifti2 PNG::PNG ZLIB::ZLIB
        "$<BUILD_INTERFACE:FastFloat::fast_float;nlohmann_json::nlohmann_json>")
target_link_libraries(cuscope_io PRIVATE Csv::Csv)

find_package(Laszip QUIET)
if(Laszip_FOUND)
    target_sources(cuscope_io PRIVATE formats/laz.cpp)
    target_link_libraries(cuscope_io PRIVATE Laszip::Laszip)
else()
    message(STATUS "LASzip was not found, so this build will not read LAZ files")
    target_sources(cuscope_io PRIVATE formats/laz_absent.cpp)
endif()

find_package(OpenEXR 3 CONFIG QUIET)
if(OpenEXR_FOUND)
    target_sources(cuscope_io PRIVATE formats/exr.cpp formats/exr_channels.cpp)
    target_link_libraries(cuscope_io PRIVATE OpenEXR::OpenEXR)
else()
    message(STATUS "OpenEXR 3 was not found, so this build will not read EXR files")
    target_sources(cuscope_io PRIVATE formats/exr_absent.cpp)
endif()

find_package(Libwebp QUIET)
if(Libwebp_FOUND)
    target_sources(cuscope_io PRIVATE formats/webp.cpp)
    target_link_libraries(cuscope_io PRIVATE Libwebp::Libwebp)
else()
    message(STATUS "libwebp was not found, so this build will not read WebP files")
    target_sources(cuscope_io PRIVATE formats/webp_absent.cpp)
endif()

find_package(TIFF 4.1 QUIET)
if(TIFF_FOUND)
    target_sources(cuscope_io PRIVATE
        formats/tiff.cpp formats/tiff_description.cpp formats/tiff_file.cpp formats/tiff_page.cpp
        formats/tiff_imagej.cpp formats/tiff_lab.cpp formats/tiff_no_data.cpp formats/tiff_samples.cpp)
    target_link_libraries(cuscope_io PRIVATE TIFF::TIFF)
else()
    message(STATUS "libtiff was not found, so this build will not read TIFF files")
    target_sources(cuscope_io PRIVATE formats/tiff_absent.cpp)
endif()

# Debian's GDCMConfig.cmake names programs that libgdcm-dev does not install, so its libraries are found one by one.
find_path(CUSCOPE_GDCM_INCLUDE_DIR gdcmjpeg/16/jpeglib.h PATH_SUFFIXES gdcm-3.2 gdcm-3.0)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(DicomCodecs QUIET IMPORTED_TARGET charls>=2.1 libopenjp2)
endif()
if(CUSCOPE_GDCM_INCLUDE_DIR AND DicomCodecs_FOUND)
    foreach(bits IN ITEMS 8 12 16)
        find_library(CUSCOPE_GDCM_JPEG${bits}_LIBRARY gdcmjpeg${bits} REQUIRED)
        target_sources(cuscope_io PRIVATE formats/dicom_libjpeg${bits}.cpp)
        target_link_libraries(cuscope_io PRIVATE ${CUSCOPE_GDCM_JPEG${bits}_LIBRARY})
    endforeach()
    target_sources(cuscope_io PRIVATE formats/dicom_jpeg.cpp formats/dicom_jpeg2000.cpp formats/dicom_jpeg_ls.cpp)
    target_include_directories(cuscope_io SYSTEM PRIVATE ${CUSCOPE_GDCM_INCLUDE_DIR})
    target_link_libraries(cuscope_io PRIVATE PkgConfig::DicomCodecs)
else()
    message(STATUS "GDCM, CharLS or OpenJPEG was not found, so this build will not read JPEG-compressed DICOM files")
    target_sources(cuscope_io PRIVATE formats/dicom_jpeg_absent.cpp)
endif()
