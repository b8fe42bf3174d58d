find_package(nlohmann_json REQUIRED)

cuscope_library(client
    ../base/attachments.cpp ../base/details.cpp ../base/style.cpp
    c_interface.cpp figures.cpp frame.cpp frame_decoder.cpp frame_rules.cpp recording_format.cpp recording_writer.cpp
    show.cpp show_array.cpp)
target_link_libraries(cuscope_client PUBLIC cuscope::kernels PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(NOT CMAKE_SYSTEM_NAME MATCHES "^(Linux|Windows)$")
    target_sources(cuscope_client PRIVATE listener_absent.cpp sending_absent.cpp)
    return()
endif()

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
target_sources(cuscope_client PRIVATE
    address.cpp arena.cpp budget.cpp claim.cpp client.cpp client_thread.cpp frame_encoder.cpp host_lane.cpp
    inspector.cpp intake.cpp lane.cpp listener.cpp name_list.cpp program_recording.cpp receiver.cpp recorder.cpp scheduler.cpp sending.cpp slots.cpp
    table_reader.cpp trapped_frame.cpp turns.cpp
    version1_decoder.cpp version1_receiver.cpp web_address.cpp
    host_block_${system}.cpp launch_${system}.cpp remote_${system}.cpp socket_${system}.cpp system_${system}.cpp)
if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_client PRIVATE device_block.cpp device_lane.cpp driver.cpp)
endif()
target_link_libraries(cuscope_client PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
    target_link_libraries(cuscope_client PRIVATE ws2_32)
    return()
endif()

find_path(CUSCOPE_ASIO_INCLUDE_DIR asio/io_context.hpp REQUIRED)
target_include_directories(cuscope_client SYSTEM PRIVATE ${CUSCOPE_ASIO_INCLUDE_DIR})
# Renamed, so that it cannot clash with another version of Asio in the program that links cuscope.
set_source_files_properties(socket_linux.cpp PROPERTIES COMPILE_DEFINITIONS asio=cuscopeAsio)
