# Each fuzz_NAME.c is a libFuzzer target, with its inputs in seeds/NAME/. scripts/fuzz builds and
# runs them. Without libFuzzer each becomes a test, which runs just those inputs.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${targets})
    get_filename_component(target ${source} NAME_WE)
    string(REGEX REPLACE "^fuzz_" "" name ${target})
    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE etscript_tools)
    # A target may check what it is given back with assert().
    target_compile_options(${target} PRIVATE -UNDEBUG)
    if(ETSCRIPT_FUZZ)
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_link_libraries(${target} PRIVATE run_seeds)
        add_test(NAME fuzz/${name} COMMAND ${target} tests/fuzz/seeds/${name}
                 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    endif()
endforeach()

add_library(run_seeds OBJECT EXCLUDE_FROM_ALL run_seeds.c)
target_link_libraries(run_seeds PRIVATE etscript_tools)
