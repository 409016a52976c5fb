# `cmake --install`, the CMake package, and the Debian package that `cpack` makes.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/novikoff)
install(TARGETS novikoff EXPORT novikoff-targets)
install(DIRECTORY include/novikoff TYPE INCLUDE)
install(EXPORT novikoff-targets NAMESPACE novikoff:: DESTINATION ${package_folder})
write_basic_package_version_file(novikoff-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/novikoff-config.cmake.in novikoff-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/novikoff-config.cmake cmake/plain-libraries.cmake
              ${PROJECT_BINARY_DIR}/novikoff-config-version.cmake DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC RENAME copyright)
install(CODE "set(licence_folder [[${CMAKE_INSTALL_DOCDIR}/bundled]])")
install(SCRIPT packaging/licences.cmake)

if(NOT NOVIKOFF_BUILD_CLI)
  return()
endif()
install(TARGETS novikoff_program)
install(FILES packaging/novikoff.bash RENAME novikoff
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
# The manual page takes its options from the program itself.
add_custom_command(
  OUTPUT novikoff.1
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:novikoff_program> -DVERSION=${PROJECT_VERSION}
          -P ${PROJECT_SOURCE_DIR}/packaging/man-page.cmake
  DEPENDS novikoff_program packaging/man-page.cmake packaging/novikoff.1.in)
add_custom_target(novikoff_man ALL DEPENDS novikoff.1)
install(FILES ${PROJECT_BINARY_DIR}/novikoff.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The novikoff authors")
set(CPACK_PACKAGE_DESCRIPTION "A command line and a C++ library for PLA, pocket, the dual form,
kernels and voting, and for proofs of linear separability.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For linking against the static library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhwy-dev, libfmt-dev, libgmp-dev, libutf8proc-dev, zlib1g-dev, \
libbz2-dev, liblzma-dev, libzstd-dev, libzip-dev, libpugixml-dev")
include(CPack)
