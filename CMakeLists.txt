cmake_minimum_required(VERSION 3.18)

file(STRINGS include/etscript.h version_line REGEX "^#define ETS_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(etscript VERSION ${version} LANGUAGES C
        DESCRIPTION "Checks, replays and verifies Wolfenstein: Enemy Territory map scripts")

option(ETSCRIPT_STRICT "Treat compiler warnings as errors" OFF)
option(ETSCRIPT_TESTS "Build the tests, which need cmocka and Python" ON)
option(ETSCRIPT_FUZZ "Build the libFuzzer targets, which need clang" OFF)
set(ETSCRIPT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(ETSCRIPT_STUDIO "" CACHE FILEPATH "The page that scripts/studio has built, to install it too")
set(ETSCRIPT_STATIC_LIBRARIES "" CACHE PATH
    "Where packaging/build-libraries put its results, for a program that needs no others")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# In a page, size counts for more than the last few percent of speed.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
else()
    set(CMAKE_C_FLAGS_RELEASE "-O3 -DNDEBUG")
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wwrite-strings
                    -Wno-missing-field-initializers)
# Move times must round as the game's do, on every processor.
add_compile_options(-ffp-contract=off)
if(ETSCRIPT_STRICT)
    add_compile_options(-Werror)
endif()
if(ETSCRIPT_SANITIZE)
    add_compile_options(-fsanitize=${ETSCRIPT_SANITIZE} -fno-sanitize-recover=all -g)
    add_link_options(-fsanitize=${ETSCRIPT_SANITIZE})
endif()
if(ETSCRIPT_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads)

include(cmake/library.cmake)
add_subdirectory(tools)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    return()
endif()
add_subdirectory(examples)
if(NOT ETSCRIPT_SANITIZE)
    add_subdirectory(packaging)
endif()
if(ETSCRIPT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(ETSCRIPT_TESTS OR ETSCRIPT_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
