# Defines Laszip::Laszip, for LASzip.
find_path(Laszip_INCLUDE_DIR laszip/laszip_api.h)
find_library(Laszip_LIBRARY NAMES laszip laszip3)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Laszip REQUIRED_VARS Laszip_LIBRARY Laszip_INCLUDE_DIR)
if(Laszip_FOUND AND NOT TARGET Laszip::Laszip)
    add_library(Laszip::Laszip UNKNOWN IMPORTED)
    set_target_properties(Laszip::Laszip PROPERTIES
        IMPORTED_LOCATION ${Laszip_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Laszip_INCLUDE_DIR})
endif()
