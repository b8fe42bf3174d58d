# cuscope_embed(TARGET NAME FILE) compiles a file into TARGET as `const std::string_view cuscope::embedded::NAME`.
# The build runs this same file as a script, to write the source.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ "${file}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    file(WRITE "${output}"
         "#include <string_view>\n"
         "namespace cuscope::embedded {\n"
         "static const unsigned char bytes[] = {${bytes}};\n"
         "extern const std::string_view ${name}{reinterpret_cast<const char*>(bytes), sizeof bytes};\n"
         "}\n")
    return()
endif()

function(cuscope_embed target name file)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dfile=${file} -Doutput=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Embedding ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
