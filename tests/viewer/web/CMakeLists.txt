# tests/python has the server and the page, with a real browser.
cuscope_program(cuscope_web_tests)
cuscope_optimize(cuscope_web_tests -O0)
target_link_libraries(cuscope_web_tests PRIVATE cuscope_test_main cuscope::viewer fmt::fmt glm::glm cuscope_imgui)
cuscope_tests(cuscope_web_tests access_test.cpp bitmap_test.cpp browser_screen_test.cpp link_test.cpp panel_test.cpp)
