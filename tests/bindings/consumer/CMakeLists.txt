# A game that gets Wily in one of three ways, and builds the scenario against each of its targets.
cmake_minimum_required(VERSION 3.21)
project(Game C CXX)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(Wily SOURCE_DIR "${FETCH_FROM}")
  FetchContent_MakeAvailable(Wily)
elseif(SUBDIRECTORY)
  add_subdirectory("${SUBDIRECTORY}" wily)
else()
  find_package(Wily ${WANTED_VERSION} CONFIG REQUIRED)
  # A second look, as from another part of a large project.
  find_package(Wily CONFIG REQUIRED)
endif()

# Wily::cpp must raise this.
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_C_STANDARD 99)
add_compile_options(-Wall -Wextra -Werror -pedantic)

function(add_game name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

add_game(c_shared scenario.c Wily::wily)
add_game(c_static scenario.c Wily::wily_static)
add_game(cpp_shared scenario.cpp Wily::cpp)
add_game(cpp_static scenario.cpp Wily::cpp_static)
