find_package(glm REQUIRED)

foreach(target IN ITEMS live page reader recording)
    cuscope_program(cuscope_fuzz_${target} ${target}_fuzzer.cpp)
    target_link_libraries(cuscope_fuzz_${target} PRIVATE cuscope::$<IF:$<STREQUAL:${target},reader>,io,viewer> glm::glm)
    target_link_options(cuscope_fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()
target_compile_definitions(cuscope_fuzz_recording PRIVATE CUSCOPE_KEPT_RECORDINGS="${PROJECT_SOURCE_DIR}/tests/python")
