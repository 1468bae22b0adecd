# libetscript: the compiler (lang/), the virtual machine (vm/) and what reasons about both (analysis/).
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lang/*.c vm/*.c analysis/*.c)

find_package(FLEX 2.6 REQUIRED)
find_package(BISON 3.6 REQUIRED)
flex_target(scanner lang/scanner.l ${PROJECT_BINARY_DIR}/scanner.c)
bison_target(grammar lang/grammar.y ${PROJECT_BINARY_DIR}/grammar.c COMPILE_FLAGS "-Wall -Werror")
# These warnings are about the generators' own code.
set_source_files_properties(${FLEX_scanner_OUTPUTS} ${BISON_grammar_OUTPUT_SOURCE} PROPERTIES
    COMPILE_OPTIONS "-Wno-unused-function;-Wno-unused-parameter;-Wno-unused-but-set-variable;-Wno-missing-prototypes;-Wno-conversion")

add_library(libetscript STATIC ${library_sources} ${FLEX_scanner_OUTPUTS} ${BISON_grammar_OUTPUT_SOURCE})
add_library(etscript::etscript ALIAS libetscript)
set_target_properties(libetscript PROPERTIES OUTPUT_NAME etscript EXPORT_NAME etscript
                                             POSITION_INDEPENDENT_CODE ON)
target_include_directories(libetscript
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
    PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(libetscript PUBLIC m)
# Position-independent code may otherwise inline no function that another file can call.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_compile_options(libetscript PRIVATE -fno-semantic-interposition)
endif()
