# Wily::wily. The project's own toolchain links it from the archive, so Rust is compiled once for both
# libraries, and this one gets its SONAME, its import library and its sysroot as any other would.

wily_write_exports(exports.c
  "// Draws every export out of the archive.\n#include <wily.h>\nvoid (*const wily_exports[])(void) = {\n"
  "    (void (*)(void))NAME," "};\n")
add_library(wily SHARED "${PROJECT_BINARY_DIR}/exports.c")
target_link_libraries(wily PRIVATE Wily::wily_static)
target_include_directories(wily PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")

set_target_properties(wily PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} C_STANDARD 99)

if(WIN32)
  # MinGW would call it libwily.dll, which is not what Cargo builds or C# looks for.
  set_target_properties(wily PROPERTIES PREFIX "")
  wily_write_exports(exports.def "EXPORTS\n" "NAME" "")
  target_sources(wily PRIVATE "${PROJECT_BINARY_DIR}/exports.def")
elseif(APPLE)
  wily_write_exports(exports.list "" "_NAME" "")
  target_link_options(wily PRIVATE "LINKER:-exported_symbols_list,${PROJECT_BINARY_DIR}/exports.list" LINKER:-dead_strip)
else()
  wily_write_exports(exports.map "{\nglobal:\n" "  NAME;" "local: *;\n};\n")
  target_link_options(wily PRIVATE "LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map" LINKER:--gc-sections)
endif()
