# CPack runs this on the staged files, to give them the forms that Debian expects.
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
execute_process(COMMAND gzip -9n ${share}/man/man1/carom.1 COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${share}/doc/carom/LICENSE ${share}/doc/carom/copyright)

if(NOT CPACK_CAROM_LAB)
  message(WARNING "This package has no lab. Configure with -DCAROM_LAB=ON, which needs emscripten and npm.")
endif()
