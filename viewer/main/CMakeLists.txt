cuscope_program(cuscope main.cpp)
target_link_libraries(cuscope PRIVATE cuscope::viewer)
