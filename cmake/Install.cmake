# The installed package. Every path in it is relative, so it can be moved, and nothing in it needs Rust.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Wily")
get_target_property(library_type wily TYPE)

install(TARGETS wily wily_cpp wily_cpp_static EXPORT WilyTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT WilyTargets NAMESPACE Wily:: DESTINATION "${package_folder}")
install(FILES "${wily_archive}" TYPE LIB RENAME "${wily_archive_name}")
if(library_type STREQUAL "SHARED_LIBRARY" AND CMAKE_C_LINKER_SUPPORTS_PDB)
  # Only a configuration with debug information has one.
  install(FILES "$<TARGET_PDB_FILE:wily>" TYPE BIN OPTIONAL)
endif()
install(FILES include/wily.h bindings/cpp/wily.hpp TYPE INCLUDE)
install(DIRECTORY bindings/cpp/wily TYPE INCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/wily")

configure_package_config_file(cmake/WilyConfig.cmake.in WilyConfig.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(WilyConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/WilyConfig.cmake" "${PROJECT_BINARY_DIR}/WilyConfigVersion.cmake"
  DESTINATION "${package_folder}")

# Fills in a template for each configuration, and installs it as `name`.
function(wily_install_template template name destination)
  file(READ "${PROJECT_SOURCE_DIR}/cmake/${template}" text)
  string(CONFIGURE "${text}" text @ONLY)
  file(GENERATE OUTPUT "package$<CONFIG>/${name}" CONTENT "${text}")
  install(FILES "${PROJECT_BINARY_DIR}/package$<CONFIG>/${name}" DESTINATION "${destination}")
endfunction()

set(config "$<IF:$<BOOL:$<CONFIG>>,$<CONFIG>,NoConfig>")
wily_install_template(WilyStatic.cmake.in "WilyStatic-$<LOWER_CASE:${config}>.cmake" "${package_folder}")

file(RELATIVE_PATH pkgconfig_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN wily_system_libraries " " system_libraries)
# Given -lwily, a linker takes the shared library, so the archive has a package of its own.
set(libraries "\${libdir}/${wily_archive_name} ${system_libraries}")
wily_install_template(wily.pc.in wily-static.pc "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
if(library_type STREQUAL "SHARED_LIBRARY")
  set(libraries "-L\${libdir} -l$<TARGET_FILE_BASE_NAME:wily>")
endif()
wily_install_template(wily.pc.in wily.pc "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
