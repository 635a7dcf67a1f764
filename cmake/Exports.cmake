# Sets wily_exports to the functions of wily.h, which are the only symbols that either library shows.

set(header "${PROJECT_SOURCE_DIR}/include/wily.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" prototypes REGEX "^[A-Za-z][A-Za-z0-9_ ]*[ *]wily_[a-z0-9_]+\\(")
string(REGEX MATCHALL "wily_[a-z0-9_]+\\(" wily_exports "${prototypes}")
list(TRANSFORM wily_exports REPLACE "\\($" "")

# Writes a file in the build folder that has a line for each export, with its name in the place of NAME.
function(wily_write_exports file opening line closing)
  set(text "${opening}")
  foreach(name IN LISTS wily_exports)
    string(REPLACE NAME ${name} named "${line}")
    string(APPEND text "${named}\n")
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${file}" CONTENT "${text}${closing}")
endfunction()
