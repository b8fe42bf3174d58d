# The settings that every target of the project shares. Private headers are included by their path from the root.
function(cuscope_configure target)
    set_target_properties(${target} PROPERTIES
        CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
        CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON
        POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${target} PRIVATE CUSCOPE_HAS_CUDA=$<BOOL:${CUSCOPE_HAS_CUDA}>)
    set(gnuLike $<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>)
    target_compile_options(${target} PRIVATE
        "$<${gnuLike}:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
        $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
    endif()
    if(MSVC)
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:/utf-8;/bigobj;/Zc:preprocessor>"
                                                 $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=/utf-8,/bigobj,/Zc:preprocessor>)
    endif()
    if(CUSCOPE_WERROR)
        target_compile_options(${target} PRIVATE $<${gnuLike}:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
    endif()
endfunction()

# cuscope_library(NAME SOURCE...) defines the static library cuscope::NAME.
function(cuscope_library name)
    add_library(cuscope_${name} STATIC ${ARGN})
    add_library(cuscope::${name} ALIAS cuscope_${name})
    cuscope_configure(cuscope_${name})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        target_include_directories(cuscope_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    endif()
    target_compile_features(cuscope_${name} PUBLIC cxx_std_17)
endfunction()

function(cuscope_program name)
    add_executable(${name} ${ARGN})
    cuscope_configure(${name})
endfunction()

# Lowers a release build's optimization, for code with no hot loop. -O1 builds in half the time, and -O0 in a quarter.
function(cuscope_optimize target level)
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>>:${level}>)
endfunction()
