# Builds Wily with Cargo, for C and C++ projects. docs/hosting-cpp.md describes the targets and the options.
cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Wily VERSION ${version} DESCRIPTION "Behaviour trees, utility sets and GOAP for games" LANGUAGES C)

option(WILY_DEBUGGER "Build the debugger, the recorder and diagnosis. Turn it off for a shipping build." ON)
option(WILY_INSTALL "Install Wily with the project" ${PROJECT_IS_TOP_LEVEL})
set(WILY_CARGO_PROFILE "" CACHE STRING "Cargo's profile. If empty: dev for Debug, and release for the rest.")
set(WILY_CARGO_TARGET "" CACHE STRING "Rust's target triple. If empty: the one that suits the C toolchain.")
set(WILY_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds. Projects may share one.")

include(GNUInstallDirs)
find_package(Threads REQUIRED)

include(cmake/Exports.cmake)
include(cmake/StaticLibrary.cmake)

# Wily::wily is shared, unless the project has asked for static libraries.
if(DEFINED BUILD_SHARED_LIBS AND NOT BUILD_SHARED_LIBS)
  add_library(wily INTERFACE)
  target_link_libraries(wily INTERFACE Wily::wily_static)
else()
  include(cmake/SharedLibrary.cmake)
endif()
add_library(Wily::wily ALIAS wily)

foreach(suffix "" _static)
  add_library(wily_cpp${suffix} INTERFACE)
  add_library(Wily::cpp${suffix} ALIAS wily_cpp${suffix})
  set_target_properties(wily_cpp${suffix} PROPERTIES EXPORT_NAME cpp${suffix})
  target_compile_features(wily_cpp${suffix} INTERFACE cxx_std_17)
  target_include_directories(wily_cpp${suffix} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bindings/cpp>")
  target_link_libraries(wily_cpp${suffix} INTERFACE Wily::wily${suffix} Threads::Threads)
endforeach()

if(WILY_INSTALL)
  include(cmake/Install.cmake)
endif()
