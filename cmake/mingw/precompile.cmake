# Precompiles the headers that take most of an unoptimized build's time. The mingw preset includes this after project().
function(cuscope_precompile_headers)
    set(standard <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <future> <map> <memory>
                 <optional> <random> <span> <sstream> <string> <thread> <variant> <vector>)
    target_precompile_headers(cuscope_interop PRIVATE ${standard})
    target_precompile_headers(cuscope_io PRIVATE ${standard} <fmt/format.h>)
    set_source_files_properties(viewer/io/stb_decoder.cpp TARGET_DIRECTORY cuscope_io PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    target_precompile_headers(cuscope_viewer PRIVATE ${standard} <fmt/format.h> <glm/glm.hpp>)
    foreach(tests IN ITEMS cuscope_io_tests cuscope_tests)
        target_precompile_headers(${tests} PRIVATE ${standard} <fmt/format.h> <tests/support/catch.hpp>)
    endforeach()
    # The tests put millions of pixels through these.
    target_compile_options(cuscope_kernels PRIVATE -O1)
endfunction()
cmake_language(DEFER CALL cuscope_precompile_headers)
