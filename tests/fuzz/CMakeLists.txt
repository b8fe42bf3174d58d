find_package(glm REQUIRED)

cuscope_program(cuscope_fuzz_reader reader_fuzzer.cpp)
target_link_libraries(cuscope_fuzz_reader PRIVATE cuscope::io)
cuscope_program(cuscope_fuzz_live live_fuzzer.cpp)
target_link_libraries(cuscope_fuzz_live PRIVATE cuscope::viewer glm::glm)
foreach(fuzzer IN ITEMS cuscope_fuzz_reader cuscope_fuzz_live)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
