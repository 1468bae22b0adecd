# The library with its CMake package and pkg-config file, the man page and shell completion.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/etscript)
install(TARGETS libetscript EXPORT etscript DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ../include/etscript.h ../include/etscript_analysis.h DESTINATION include)
install(DIRECTORY ../examples DESTINATION ${CMAKE_INSTALL_DATADIR}/etscript)
install(EXPORT etscript NAMESPACE etscript:: FILE etscript-config.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(etscript-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/etscript-config-version.cmake DESTINATION ${cmake_folder})

# The file finds the prefix from its own place, so an unpacked archive works anywhere.
file(RELATIVE_PATH up_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(etscript.pc.in etscript.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/etscript.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
add_executable(describe_commands describe_commands.c)
target_link_libraries(describe_commands PRIVATE etscript_tools)
set(descriptions etscript.1 etscript.bash _etscript etscript.fish)
add_custom_command(OUTPUT ${descriptions} COMMAND describe_commands DEPENDS describe_commands)
add_custom_target(command_descriptions ALL DEPENDS ${descriptions})

set(built ${CMAKE_CURRENT_BINARY_DIR})
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${built}/etscript.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/etscript.bash DESTINATION ${share}/bash-completion/completions RENAME etscript)
install(FILES ${built}/etscript.fish DESTINATION ${share}/fish/vendor_completions.d)
# Debian's zsh reads site-functions only under /usr/local.
if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
    install(FILES ${built}/_etscript DESTINATION ${share}/zsh/vendor-completions)
else()
    install(FILES ${built}/_etscript DESTINATION ${share}/zsh/site-functions)
endif()
