# The program. All but main.c is a library of its own, so that tests and fuzzers can link it.
pkg_check_modules(TOOL_LIBRARIES REQUIRED IMPORTED_TARGET jansson minizip libmd)

add_library(inih STATIC ../third_party/inih/ini.c)
target_include_directories(inih SYSTEM PUBLIC ../third_party/inih)
target_compile_options(inih PRIVATE -w)

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS *.c)
list(FILTER tool_sources EXCLUDE REGEX "/tools/main\\.c$")

file(GLOB page_parts CONFIGURE_DEPENDS ../web/report/page.* ../web/report/*.js ../third_party/dagre/*)
set(page ${CMAKE_CURRENT_BINARY_DIR}/report.html)
add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${page}
            -P ${PROJECT_SOURCE_DIR}/cmake/join_page.cmake
    DEPENDS ${page_parts} ${PROJECT_SOURCE_DIR}/cmake/join_page.cmake VERBATIM)

file(GLOB_RECURSE shipped RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/maps/* ${PROJECT_SOURCE_DIR}/mods/*.actions
     ${PROJECT_SOURCE_DIR}/parts/*)
list(TRANSFORM shipped PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE shipped_paths)
add_custom_command(OUTPUT shipped_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${shipped};${page}"
            -DOUTPUT=shipped_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${shipped_paths} ${page} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake VERBATIM)

add_library(etscript_tools STATIC ${tool_sources} shipped_files.c)
target_include_directories(etscript_tools PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(etscript_tools PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(etscript_tools PUBLIC libetscript inih PkgConfig::TOOL_LIBRARIES Threads::Threads)

add_executable(etscript main.c)
set_target_properties(etscript PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(etscript PRIVATE etscript_tools)

if(ETSCRIPT_STATIC_LIBRARIES)
    target_link_libraries(etscript_tools PUBLIC z)
    target_link_options(etscript_tools PUBLIC -static)
endif()
if(WIN32)
    enable_language(RC)
    configure_file(../packaging/etscript.rc.in etscript.rc @ONLY)
    target_sources(etscript PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/etscript.rc)
    # Windows has no threads of this kind built in, and gives a quarter of Linux's stack.
    target_link_libraries(etscript_tools PUBLIC winpthread)
    target_link_options(etscript PRIVATE LINKER:--stack,8388608)
endif()
