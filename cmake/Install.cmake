# What `cmake --install` puts where. Deb.cmake makes a package of the same files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staged ${PROJECT_BINARY_DIR}/packaging)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/carom)

foreach(library ${carom_core_libraries})
  target_link_libraries(carom_core INTERFACE $<INSTALL_INTERFACE:$<LINK_ONLY:${library}>>)
endforeach()
install(TARGETS carom carom_core EXPORT carom-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/carom TYPE INCLUDE)
install(EXPORT carom-targets NAMESPACE carom:: DESTINATION ${config_folder})
configure_file(cmake/carom-config.cmake.in ${staged}/carom-config.cmake @ONLY)
write_basic_package_version_file(${staged}/carom-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/carom-config.cmake ${staged}/carom-config-version.cmake DESTINATION ${config_folder})

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/carom)
install(FILES README.md LICENSE DESTINATION ${doc_folder})
install(DIRECTORY docs examples DESTINATION ${doc_folder} PATTERN __pycache__ EXCLUDE)

if(NOT TARGET carom_cli)
  return()
endif()
install(TARGETS carom_cli)

# The program writes these from its own options, so they cannot go stale.
add_custom_command(
  TARGET carom_cli POST_BUILD
  COMMAND carom_cli --man-page > ${staged}/carom.1
  COMMAND carom_cli --bash-completion > ${staged}/carom.bash
  BYPRODUCTS ${staged}/carom.1 ${staged}/carom.bash
  VERBATIM)
install(FILES ${staged}/carom.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${staged}/carom.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME carom)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Deb.cmake)
endif()
