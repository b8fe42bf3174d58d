# Defines Libwebp::Libwebp, for libwebp and its demultiplexer.
find_path(Libwebp_INCLUDE_DIR webp/demux.h)
find_library(Libwebp_LIBRARY NAMES webp libwebp)
find_library(Libwebp_DEMUX_LIBRARY NAMES webpdemux libwebpdemux)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Libwebp REQUIRED_VARS Libwebp_LIBRARY Libwebp_DEMUX_LIBRARY Libwebp_INCLUDE_DIR)
if(Libwebp_FOUND AND NOT TARGET Libwebp::Libwebp)
    add_library(Libwebp::Libwebp UNKNOWN IMPORTED)
    set_target_properties(Libwebp::Libwebp PROPERTIES IMPORTED_LOCATION ${Libwebp_DEMUX_LIBRARY}
        INTERFACE_LINK_LIBRARIES ${Libwebp_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Libwebp_INCLUDE_DIR})
endif()
