# What programs and debuggers need that do not use CMake: cuscope.pc, the C interface as a shared library, and gdb's
# scripts. The build has them in its lib/ as an installation does, and `cuscope --build-flags` looks there.
include(GNUInstallDirs)
set(kit ${PROJECT_BINARY_DIR}/lib)

add_library(cuscope_shared SHARED viewer/live/shared_client_linux.cpp)
cuscope_configure(cuscope_shared)
set_target_properties(cuscope_shared PROPERTIES OUTPUT_NAME cuscope LIBRARY_OUTPUT_DIRECTORY ${kit})
target_link_libraries(cuscope_shared PRIVATE cuscope::client ${CMAKE_DL_LIBS})
# It has threads and exit handlers, so it is never unloaded.
target_link_options(cuscope_shared PRIVATE LINKER:--undefined=cuscope_show LINKER:-z,nodelete
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/viewer/live/shared_client.map)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/debugger debugger/*.* debugger/cuscope_gdb/*.py)
foreach(script IN LISTS scripts)
    configure_file(debugger/${script} ${kit}/cuscope-gdb/${script} COPYONLY)
endforeach()

# cuscope_pkg_config(FILE INCLUDES FOLDER... LIBRARIES FOLDER... [RUNTIME FLAG...])
function(cuscope_pkg_config file)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDES;LIBRARIES;RUNTIME")
    list(TRANSFORM arg_INCLUDES PREPEND -I)
    list(TRANSFORM arg_LIBRARIES PREPEND -L)
    set(libraries ${arg_LIBRARIES} -lcuscope_client -lcuscope_kernels)
    if(CUSCOPE_HAS_CUDA)
        list(APPEND libraries -lcuscope_cuda ${arg_RUNTIME})
    endif()
    list(APPEND libraries -lcuscope_core -lstdc++ -lm -lpthread -ldl -lrt)
    list(JOIN arg_INCLUDES " " includeFlags)
    list(JOIN libraries " " libraryFlags)
    configure_file(cmake/cuscope.pc.in ${file} @ONLY)
endfunction()

set(runtime -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static)
set(folders interop kernels viewer/live)
list(TRANSFORM folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/include" OUTPUT_VARIABLE includes)
list(TRANSFORM folders PREPEND ${PROJECT_BINARY_DIR}/)
cuscope_pkg_config(${kit}/pkgconfig/cuscope.pc INCLUDES ${includes} LIBRARIES ${folders} RUNTIME ${runtime})

if(CUSCOPE_INSTALL)
    if(CUSCOPE_PRIVATE_CUDA_RUNTIME)
        set(runtime -lcuscope_cudart)
    endif()
    file(RELATIVE_PATH toHeaders ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    cuscope_pkg_config(${PROJECT_BINARY_DIR}/installed/cuscope.pc
                       INCLUDES "\${libdir}/${toHeaders}" LIBRARIES "\${libdir}" RUNTIME ${runtime})
    install(FILES ${PROJECT_BINARY_DIR}/installed/cuscope.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    install(DIRECTORY ${kit}/cuscope-gdb DESTINATION ${CMAKE_INSTALL_LIBDIR} PATTERN __pycache__ EXCLUDE)
    install(TARGETS cuscope_shared)
endif()
if(TARGET cuscope_viewer)
    set_property(SOURCE viewer/cli/kit.cpp TARGET_DIRECTORY cuscope_viewer
                 PROPERTY COMPILE_DEFINITIONS CUSCOPE_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")
endif()
