# `cpack`, in the build folder, makes carom_VERSION_ARCHITECTURE.deb.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Carom authors <carom@example.invalid>" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "collision engine with hard and soft contacts")
set(CPACK_PACKAGE_DESCRIPTION
    "Carom simulates colliding blocks, discs, polygons and spheres, from two bodies
to millions, by exact impacts or by spring forces. This package has the program,
the manual and the C++ library. Linking to the library takes the suggested
development packages.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                                                WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)  # Depends is read from the program itself
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "bash-completion, xdg-utils, libfmt-dev, libgif-dev, libhwy-dev, libtinyobjloader-dev, libtomlplusplus-dev, zlib1g-dev")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebContents.cmake)
set(CPACK_CAROM_LAB ${CAROM_LAB})
include(CPack)
