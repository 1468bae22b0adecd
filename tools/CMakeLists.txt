# The program. All but main.c is a library of its own, so that tests and fuzzers can link it.
pkg_check_modules(TOOL_LIBRARIES REQUIRED IMPORTED_TARGET jansson minizip libmd)

add_library(inih STATIC ../third_party/inih/ini.c)
target_include_directories(inih SYSTEM PUBLIC ../third_party/inih)
target_compile_options(inih PRIVATE -w)

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS *.c)
list(FILTER tool_sources EXCLUDE REGEX "/tools/main\\.c$")

file(GLOB_RECURSE shipped RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/maps/* ${PROJECT_SOURCE_DIR}/mods/*.actions
     ${PROJECT_SOURCE_DIR}/parts/* ${PROJECT_SOURCE_DIR}/web/dist/report.html)
list(TRANSFORM shipped PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE shipped_paths)
add_custom_command(OUTPUT shipped_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${shipped}"
            -DOUTPUT=shipped_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${shipped_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake VERBATIM)

add_library(etscript_tools STATIC ${tool_sources} shipped_files.c)
target_include_directories(etscript_tools PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(etscript_tools PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(etscript_tools PUBLIC libetscript inih PkgConfig::TOOL_LIBRARIES)

add_executable(etscript main.c)
set_target_properties(etscript PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The loader seeks each symbol in the libraries in this order, and most are the C library's.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT ETSCRIPT_SANITIZE AND NOT ETSCRIPT_STATIC_LIBRARIES)
    target_link_libraries(etscript PRIVATE c)
endif()
target_link_libraries(etscript PRIVATE etscript_tools)

if(ETSCRIPT_STATIC_LIBRARIES)
    target_link_directories(etscript_tools PUBLIC ${ETSCRIPT_STATIC_LIBRARIES}/lib)
    target_link_libraries(etscript_tools PUBLIC z)
    target_link_options(etscript_tools PUBLIC -static)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    target_sources(etscript PRIVATE ../packaging/wasi/posix.c)
    target_include_directories(etscript_tools PUBLIC ../packaging/wasi)
    target_compile_options(etscript_tools PUBLIC -include posix.h)
    target_compile_definitions(etscript_tools PUBLIC _WASI_EMULATED_SIGNAL _WASI_EMULATED_GETPID)
    target_link_libraries(etscript PRIVATE wasi-emulated-signal wasi-emulated-getpid)
    # With the stack first, its overflow is a trap and spoils no data.
    target_link_options(etscript PRIVATE -mexec-model=reactor
        LINKER:--export=__main_void,--stack-first,-z,stack-size=8388608,--strip-all)
else()
    target_link_libraries(etscript_tools PUBLIC Threads::Threads)
endif()
if(WIN32)
    enable_language(RC)
    configure_file(../packaging/etscript.rc.in etscript.rc @ONLY)
    target_sources(etscript PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/etscript.rc)
    # Windows has no threads of this kind built in, and gives a quarter of Linux's stack.
    target_link_libraries(etscript_tools PUBLIC winpthread)
    target_link_options(etscript PRIVATE LINKER:--stack,8388608)
endif()
