# Generates the GL loader, cuscope_glad. Its entry points live in one struct and its few symbols are renamed,
# so that it cannot clash with the loader of a program that links cuscope.
if(NOT CUSCOPE_GLAD_PYTHON)
    foreach(python IN ITEMS ${PROJECT_SOURCE_DIR}/.cache/glad/bin/python /usr/bin/python3 python3 python)
        execute_process(COMMAND ${python} -c "import glad.generator.c" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
        if(NOT failed)
            set(CUSCOPE_GLAD_PYTHON ${python} CACHE FILEPATH "A Python interpreter that has glad 2")
            break()
        endif()
    endforeach()
endif()
if(NOT CUSCOPE_GLAD_PYTHON)
    message(FATAL_ERROR "glad 2 was not found. Run scripts/setup, or: pip install glad2")
endif()

set(glad ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${CUSCOPE_GLAD_PYTHON} -m glad --reproducible --quiet --api gl:core=3.3
            --extensions GL_ARB_buffer_storage,GL_ARB_texture_storage --out-path ${glad} c --mx
    COMMENT "Generating the GL loader"
    VERBATIM)
add_library(cuscope_glad STATIC ${glad}/src/gl.c)
set_target_properties(cuscope_glad PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cuscope_glad SYSTEM PUBLIC $<BUILD_INTERFACE:${glad}/include>)
target_compile_definitions(cuscope_glad PUBLIC
    GladGLContext=CuscopeGl gladLoadGLContext=cuscopeLoadGl gladLoadGLContextUserPtr=cuscopeLoadGlUserPtr)
