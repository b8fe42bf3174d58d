# Halves the time of an unoptimized MinGW build. The mingw preset includes this after project().

# GNU's ar and ld take minutes over the many sections of unoptimized templates. Debian's GCC calls no other linker.
find_program(CUSCOPE_LLVM_AR llvm-ar REQUIRED)
set(CMAKE_CXX_ARCHIVE_CREATE "${CUSCOPE_LLVM_AR} qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH gccLibraries)
string(REPLACE "<CMAKE_CXX_COMPILER> <FLAGS>"
       "clang++-22 --target=x86_64-w64-mingw32 -fuse-ld=lld -pthread -L${gccLibraries}"
       CMAKE_CXX_LINK_EXECUTABLE "${CMAKE_CXX_LINK_EXECUTABLE}")

function(cuscope_shorten_build)
    set(standard <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <future> <map> <memory>
                 <optional> <random> <span> <sstream> <string> <thread> <variant> <vector>)
    target_precompile_headers(cuscope_core PRIVATE ${standard})
    foreach(library IN ITEMS cuscope_client cuscope_cuda cuscope_interop)
        target_precompile_headers(${library} REUSE_FROM cuscope_core)
    endforeach()
    target_precompile_headers(cuscope_io PRIVATE ${standard} <fmt/format.h>)
    set_source_files_properties(viewer/io/stb_decoder.cpp TARGET_DIRECTORY cuscope_io
                                PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    target_precompile_headers(cuscope_viewer PRIVATE ${standard} <fmt/format.h> <glm/glm.hpp>)
    target_precompile_headers(cuscope_io_tests PRIVATE ${standard} <fmt/format.h> <tests/support/catch.hpp>)
    foreach(tests IN ITEMS cuscope_live_tests cuscope_stand_in_tests cuscope_tests)
        target_precompile_headers(${tests} REUSE_FROM cuscope_io_tests)
    endforeach()
    set_target_properties(cuscope_bench cuscope_make_samples PROPERTIES EXCLUDE_FROM_ALL ON)
    # The tests put millions of pixels through these.
    target_compile_options(cuscope_kernels PRIVATE -O1)
endfunction()
cmake_language(DEFER CALL cuscope_shorten_build)
