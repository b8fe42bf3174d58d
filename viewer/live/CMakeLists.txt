cuscope_library(client frame.cpp frame_codec.cpp show.cpp)
target_link_libraries(cuscope_client PUBLIC cuscope::kernels)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_sources(cuscope_client PRIVATE listener_absent.cpp sending_absent.cpp)
    return()
endif()

find_path(CUSCOPE_ASIO_INCLUDE_DIR asio/io_context.hpp REQUIRED)
target_sources(cuscope_client PRIVATE
    address.cpp claim.cpp client.cpp descriptor.cpp host_memory.cpp launch.cpp listener.cpp receiver.cpp sending.cpp
    slots.cpp socket.cpp)
if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_client PRIVATE device_block.cpp device_lane.cpp driver.cpp)
endif()
target_include_directories(cuscope_client SYSTEM PRIVATE ${CUSCOPE_ASIO_INCLUDE_DIR})
target_link_libraries(cuscope_client PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Renamed, so that it cannot clash with another version of Asio in the program that links cuscope.
set_source_files_properties(socket.cpp PROPERTIES COMPILE_DEFINITIONS asio=cuscopeAsio)
