cuscope_library(client frame.cpp frame_rules.cpp show.cpp)
target_link_libraries(cuscope_client PUBLIC cuscope::kernels)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_sources(cuscope_client PRIVATE listener_absent.cpp sending_absent.cpp)
    return()
endif()

find_path(CUSCOPE_ASIO_INCLUDE_DIR asio/io_context.hpp REQUIRED)
target_sources(cuscope_client PRIVATE
    address.cpp arena.cpp budget.cpp claim.cpp client.cpp descriptor.cpp frame_decoder.cpp frame_encoder.cpp
    host_memory.cpp intake.cpp launch.cpp listener.cpp name_list.cpp receiver.cpp scheduler.cpp sending.cpp slots.cpp
    socket.cpp table_reader.cpp turns.cpp version1_decoder.cpp version1_receiver.cpp web_address.cpp)
if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_client PRIVATE device_block.cpp device_lane.cpp driver.cpp)
endif()
target_include_directories(cuscope_client SYSTEM PRIVATE ${CUSCOPE_ASIO_INCLUDE_DIR})
target_link_libraries(cuscope_client PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Renamed, so that it cannot clash with another version of Asio in the program that links cuscope.
set_source_files_properties(socket.cpp PROPERTIES COMPILE_DEFINITIONS asio=cuscopeAsio)
