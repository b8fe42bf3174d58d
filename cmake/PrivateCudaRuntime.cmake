# An install script. It puts a copy of the static CUDA runtime beside the libraries, and renames its symbols in them all.
# A program can then link them with any CUDA toolkit of its own, or with none.
execute_process(COMMAND ${nm} --defined-only ${runtime} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
# The global ones, and those of type n, which name groups of sections. A linker keeps only one group of each name.
string(REGEX MATCHALL " [A-Znu] [^\n]+" names "${symbols}")
list(TRANSFORM names REPLACE "^ . (.+)$" "\\1 cuscope_\\1\n")
list(REMOVE_DUPLICATES names)

set(folder $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${libraryFolder})
file(WRITE ${folder}/renames ${names})
file(COPY_FILE ${runtime} ${folder}/libcuscope_cudart.a)
file(GLOB archives ${folder}/libcuscope_*.a)
foreach(archive IN LISTS archives)
    execute_process(COMMAND ${objcopy} --redefine-syms=${folder}/renames ${archive} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(REMOVE ${folder}/renames)
