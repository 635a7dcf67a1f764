cmake_minimum_required(VERSION 3.21)
project(WilyIrrlicht CXX)

find_package(Wily CONFIG REQUIRED)
find_path(IRRLICHT_INCLUDE_DIR irrlicht.h PATH_SUFFIXES irrlicht REQUIRED)
find_library(IRRLICHT_LIBRARY Irrlicht REQUIRED)

add_executable(guards main.cpp)
target_include_directories(guards SYSTEM PRIVATE "${IRRLICHT_INCLUDE_DIR}")
target_compile_definitions(guards PRIVATE "ASSET=\"${PROJECT_SOURCE_DIR}/guards.yaml\"")
target_link_libraries(guards PRIVATE Wily::cpp "${IRRLICHT_LIBRARY}")
