# Defines Lzf::Lzf, for liblzf.
find_path(Lzf_INCLUDE_DIR lzf.h PATH_SUFFIXES liblzf)
find_library(Lzf_LIBRARY lzf)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Lzf REQUIRED_VARS Lzf_LIBRARY Lzf_INCLUDE_DIR)
if(Lzf_FOUND AND NOT TARGET Lzf::Lzf)
    add_library(Lzf::Lzf UNKNOWN IMPORTED)
    set_target_properties(Lzf::Lzf PROPERTIES
        IMPORTED_LOCATION ${Lzf_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Lzf_INCLUDE_DIR})
endif()
