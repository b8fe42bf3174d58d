# Precompiles the headers that nearly every file includes. CMAKE_DISABLE_PRECOMPILE_HEADERS turns that off.
set(standard <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <future> <map> <memory>
             <optional> <random> <set> <span> <sstream> <string> <thread> <variant> <vector>)

# cuscope_precompile(TARGET... HEADERS HEADER...) makes one precompiled header for targets that have the same flags.
function(cuscope_precompile first)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" HEADERS)
    if(NOT TARGET ${first})
        return()
    endif()
    target_precompile_headers(${first} PRIVATE ${arg_HEADERS})
    foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
        if(TARGET ${target})
            target_precompile_headers(${target} REUSE_FROM ${first})
        endif()
    endforeach()
endfunction()

cuscope_precompile(cuscope_cuda cuscope_interop HEADERS ${standard})
cuscope_precompile(cuscope_client HEADERS ${standard} <viewer/live/frame.hpp>)
cuscope_precompile(cuscope_io HEADERS ${standard} <fmt/format.h> <viewer/io/raster.hpp> <viewer/io/read_file.hpp>)
cuscope_precompile(cuscope_viewer HEADERS ${standard} <fmt/format.h> <viewer/session/startup.hpp>)

set(testing ${standard} <fmt/format.h> <tests/support/catch.hpp>)
cuscope_precompile(cuscope_io_tests HEADERS ${testing} <viewer/io/read_file.hpp>)
cuscope_precompile(cuscope_tests cuscope_endurance_tests cuscope_live_tests HEADERS ${testing} <viewer/session/startup.hpp>)
if(TARGET cuscope_io)
    set_source_files_properties(viewer/io/stb_decoder.cpp TARGET_DIRECTORY cuscope_io
                                PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()
