# Wily::wily_static: Cargo's archive, one for each configuration.

find_program(WILY_CARGO cargo HINTS ENV CARGO_HOME "$ENV{HOME}/.cargo" "$ENV{USERPROFILE}/.cargo" PATH_SUFFIXES bin)
if(NOT WILY_CARGO)
  message(FATAL_ERROR "Building Wily needs Rust, and cargo was not found. Install Rust or set WILY_CARGO. "
                      "A Wily that is already installed needs none: use find_package(Wily CONFIG).")
endif()
cmake_path(GET WILY_CARGO PARENT_PATH rust_folder)
find_program(WILY_RUSTC rustc HINTS "${rust_folder}" REQUIRED)

include("${CMAKE_CURRENT_LIST_DIR}/RustTarget.cmake")
wily_choose_rust_target(rust_target)
set(target_flag "")
if(rust_target)
  message(STATUS "Rust builds Wily for ${rust_target}")
  set(target_flag "--target=${rust_target}")
endif()

# Rust says what its standard library needs from the system when it builds an archive, even of nothing.
file(WRITE "${PROJECT_BINARY_DIR}/probe.rs" "")
execute_process(
  COMMAND "${WILY_RUSTC}" ${target_flag} --crate-type=staticlib --print=native-static-libs --color=never
          -o "${PROJECT_BINARY_DIR}/probe.a" "${PROJECT_BINARY_DIR}/probe.rs"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  ERROR_VARIABLE report)
file(REMOVE "${PROJECT_BINARY_DIR}/probe.rs" "${PROJECT_BINARY_DIR}/probe.a")
if(rust_target AND report MATCHES "E0463")
  message(FATAL_ERROR "${CMAKE_C_COMPILER} needs a Wily that is built for ${rust_target}, and Rust has no standard library "
                      "for that target. Run `rustup target add ${rust_target}`.")
elseif(NOT report MATCHES "native-static-libs: ([^\r\n]*)")
  message(FATAL_ERROR "${WILY_RUSTC} cannot build a static library:\n${report}")
endif()
string(REPLACE " " ";" wily_system_libraries "${CMAKE_MATCH_1}")
# The C runtime and the unwinder are the consumer's choice.
list(FILTER wily_system_libraries EXCLUDE REGEX "^(-lc|-lgcc_s|-lSystem|/defaultlib:.*)$")
list(REMOVE_DUPLICATES wily_system_libraries)

# Two Rust archives in one program clash over the standard library's symbols, unless one hides its own.
set(hide_symbols OFF)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  execute_process(COMMAND "${CMAKE_LINKER}" --help OUTPUT_VARIABLE linker_options ERROR_QUIET)
  if(CMAKE_OBJCOPY AND linker_options MATCHES "--force-group-allocation")
    set(hide_symbols ON)
  else()
    message(STATUS "Wily::wily_static will show Rust's symbols: hiding them needs objcopy, and GNU ld or LLD 19")
  endif()
endif()
wily_write_exports(exports.txt "" "NAME" "")

set(cargo_archive "${CMAKE_STATIC_LIBRARY_PREFIX}wily${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(stem "${CMAKE_STATIC_LIBRARY_PREFIX}wily")
if(WIN32)
  # wily.lib is the DLL's import library.
  string(APPEND stem _static)
endif()
set(wily_archive_name "${stem}$<$<CONFIG:Debug>:${CMAKE_DEBUG_POSTFIX}>${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(archive_name "${stem}${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(wily_archive "${PROJECT_BINARY_DIR}/static$<CONFIG>/${archive_name}")

set(profile "$<IF:$<CONFIG:Debug>,dev,release>")
if(WILY_CARGO_PROFILE)
  set(profile "${WILY_CARGO_PROFILE}")
endif()

# It always runs, since only Cargo knows what is out of date, and touches the archive only if that has changed.
add_custom_target(wily_cargo ALL
  COMMAND "${CMAKE_COMMAND}" "$<OUTPUT_CONFIG:-DPROFILE=${profile}>" "$<OUTPUT_CONFIG:-DOUTPUT=${wily_archive}>"
          "-DCARGO=${WILY_CARGO}" "-DDEBUGGER=${WILY_DEBUGGER}"
          "-DTRIPLE=${rust_target}" "-DTARGET_DIR=${WILY_CARGO_TARGET_DIR}" "-DCARGO_ARCHIVE=${cargo_archive}"
          "-DHIDE_SYMBOLS=${hide_symbols}" "-DEXPORTS=${PROJECT_BINARY_DIR}/exports.txt"
          "-DLINKER=${CMAKE_LINKER}" "-DOBJCOPY=${CMAKE_OBJCOPY}" "-DAR=${CMAKE_AR}"
          -P "${CMAKE_CURRENT_LIST_DIR}/RunCargo.cmake"
  BYPRODUCTS "${wily_archive}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building Wily with Cargo"
  USES_TERMINAL VERBATIM)

add_library(Wily::wily_static STATIC IMPORTED GLOBAL)
add_dependencies(Wily::wily_static wily_cargo)
set_target_properties(Wily::wily_static PROPERTIES
  IMPORTED_LOCATION "${PROJECT_BINARY_DIR}/static/${archive_name}"
  INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include"
  INTERFACE_LINK_LIBRARIES "${wily_system_libraries}")
foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER "${config}" upper)
  set_target_properties(Wily::wily_static PROPERTIES
    IMPORTED_LOCATION_${upper} "${PROJECT_BINARY_DIR}/static${config}/${archive_name}")
  # A project's CMAKE_MAP_IMPORTED_CONFIG_* would lead to an archive that is not being built.
  set_property(TARGET Wily::wily_static PROPERTY MAP_IMPORTED_CONFIG_${upper})
endforeach()
