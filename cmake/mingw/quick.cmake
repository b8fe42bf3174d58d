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
