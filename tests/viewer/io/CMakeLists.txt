# The tests write their inputs with the formats' own libraries.
find_package(BZip2 REQUIRED)
find_package(fmt REQUIRED)
find_package(GIF REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenEXR 3 CONFIG QUIET)
find_package(TIFF 4.1 QUIET)

cuscope_program(cuscope_io_tests container_files.cpp expectations.cpp sample_files.cpp volume_files.cpp)
cuscope_optimize(cuscope_io_tests -O0)
target_include_directories(cuscope_io_tests SYSTEM PRIVATE ${CUSCOPE_STB_INCLUDE_DIR})
target_link_libraries(cuscope_io_tests
    PRIVATE cuscope::io cuscope_test_main BZip2::BZip2 fmt::fmt GIF::GIF JPEG::JPEG PNG::PNG ZLIB::ZLIB)
cuscope_tests(cuscope_io_tests
    array_formats_test.cpp bare_points_test.cpp cut_files_test.cpp dicom_test.cpp files_test.cpp image_formats_test.cpp
    nifti_test.cpp npz_safetensors_test.cpp nrrd_metaimage_test.cpp ply_pcd_test.cpp)
set_source_files_properties(cut_files_test.cpp exr_test.cpp torch_test.cpp
    PROPERTIES COMPILE_DEFINITIONS CUSCOPE_DOCS="${PROJECT_SOURCE_DIR}/docs")

# A sanitizer reserves terabytes of address space.
find_program(CUSCOPE_PRLIMIT prlimit)
if(CUSCOPE_PRLIMIT AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    set(capped LAUNCHER ${CUSCOPE_PRLIMIT} --as=2147483648)
endif()
cuscope_tests(cuscope_io_tests bombs_test.cpp torch_test.cpp ${capped})
if(NOT WIN32)
    cuscope_tests(cuscope_io_tests links_test.cpp)
endif()

cuscope_tests(cuscope_io_tests las_test.cpp point_tables_test.cpp)
if(Laszip_INCLUDE_DIR AND Laszip_LIBRARY)
    cuscope_tests(cuscope_io_tests laz_test.cpp)
    target_include_directories(cuscope_io_tests SYSTEM PRIVATE ${Laszip_INCLUDE_DIR})
    target_link_libraries(cuscope_io_tests PRIVATE ${Laszip_LIBRARY})
else()
    cuscope_tests(cuscope_io_tests laz_absent_test.cpp)
endif()

if(OpenEXR_FOUND)
    cuscope_tests(cuscope_io_tests exr_test.cpp)
    target_link_libraries(cuscope_io_tests PRIVATE OpenEXR::OpenEXR)
else()
    cuscope_tests(cuscope_io_tests exr_absent_test.cpp)
endif()

if(TIFF_FOUND)
    cuscope_tests(cuscope_io_tests tiff_test.cpp ${capped})
    target_link_libraries(cuscope_io_tests PRIVATE TIFF::TIFF)
else()
    cuscope_tests(cuscope_io_tests tiff_absent_test.cpp)
endif()

if(CUSCOPE_GDCM_INCLUDE_DIR AND DicomCodecs_FOUND)
    cuscope_tests(cuscope_io_tests dicom_jpeg_test.cpp)
    target_include_directories(cuscope_io_tests SYSTEM PRIVATE ${CUSCOPE_GDCM_INCLUDE_DIR})
    foreach(part IN ITEMS MSFF DSED Common)
        find_library(CUSCOPE_GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
        target_link_libraries(cuscope_io_tests PRIVATE ${CUSCOPE_GDCM_${part}_LIBRARY})
    endforeach()
else()
    cuscope_tests(cuscope_io_tests dicom_jpeg_absent_test.cpp)
endif()
