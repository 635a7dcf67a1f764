# Chooses Rust's target so that the C toolchain can link what Cargo builds. The C compiler is asked, since only it knows what
# a toolchain file, -A, CMAKE_OSX_ARCHITECTURES, ANDROID_ABI and flags such as -m32 come to.

# Rust's name for what the C compiler builds, or nothing if rust_target.c does not know it.
function(wily_target_of_c result)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  try_compile(WILY_PROBE "${PROJECT_BINARY_DIR}/probe" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rust_target.c" OUTPUT_VARIABLE errors)
  unset(WILY_PROBE CACHE)
  string(REGEX MATCH "rust_target ([a-z0-9_]+-[a-z0-9-]+)" line "${errors}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# What two targets must share to be linked together. Their names may differ, as x86_64-win7-windows-msvc's does.
function(wily_traits_of target result)
  execute_process(COMMAND "${WILY_RUSTC}" --print=cfg "--target=${target}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE settings ERROR_VARIABLE errors RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${WILY_RUSTC} does not know the target ${target}:\n${errors}")
  endif()
  string(REGEX MATCHALL "target_(arch|env|os|pointer_width)=[^\r\n]*" traits "${settings}")
  set(${result} "${traits}" PARENT_SCOPE)
endfunction()

# What to give Cargo as --target. It is nothing for Rust's own host, whose build is then shared with a plain `cargo build`.
function(wily_choose_rust_target result)
  list(LENGTH CMAKE_OSX_ARCHITECTURES architectures)
  if(APPLE AND architectures GREATER 1)
    message(FATAL_ERROR "Wily builds for one architecture at a time, and CMAKE_OSX_ARCHITECTURES is ${CMAKE_OSX_ARCHITECTURES}. "
                        "Install it once for each, join the libraries with `lipo -create`, and use find_package(Wily CONFIG).")
  endif()

  set(chosen "${WILY_CARGO_TARGET}")
  if(NOT chosen)
    execute_process(COMMAND "${WILY_RUSTC}" --print=host-tuple WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
      OUTPUT_VARIABLE chosen OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endif()
  wily_traits_of("${chosen}" chosen_traits)
  set(${result} "${WILY_CARGO_TARGET}" PARENT_SCOPE)

  wily_target_of_c(needed)
  if(NOT needed)
    if(CMAKE_CROSSCOMPILING AND NOT WILY_CARGO_TARGET)
      message(FATAL_ERROR "Wily does not know Rust's name for what ${CMAKE_C_COMPILER} builds. "
                          "Set WILY_CARGO_TARGET to it: `rustc --print target-list` has the names.")
    endif()
    return()
  endif()

  wily_traits_of(${needed} needed_traits)
  if(needed_traits STREQUAL chosen_traits)
    return()
  elseif(WILY_CARGO_TARGET)
    message(FATAL_ERROR "WILY_CARGO_TARGET is ${WILY_CARGO_TARGET}, but ${CMAKE_C_COMPILER} builds for ${needed}, "
                        "and could not link the two. Clear WILY_CARGO_TARGET, or choose another C toolchain.")
  endif()
  set(${result} ${needed} PARENT_SCOPE)
endfunction()
