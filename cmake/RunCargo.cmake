# Run at build time by StaticLibrary.cmake: builds the archive, and puts it at OUTPUT if it has changed.
cmake_minimum_required(VERSION 3.21)

function(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(flags "")
if(NOT DEBUGGER)
  list(APPEND flags --no-default-features)
endif()
if(TRIPLE)
  list(APPEND flags "--target=${TRIPLE}")
endif()
string(REGEX REPLACE "^dev$" debug profile_folder "${PROFILE}")
set(built "${TARGET_DIR}/${TRIPLE}/${profile_folder}/${CARGO_ARCHIVE}")

# Builds with other options may share the folder, and Cargo gives every one's archive the same name.
file(LOCK "${TARGET_DIR}/${profile_folder}.wily.lock")
run("${CARGO}" rustc --locked --package=ai-ffi --crate-type=staticlib "--profile=${PROFILE}"
    "--target-dir=${TARGET_DIR}" ${flags})

file(TIMESTAMP "${built}" time UTC)
file(SIZE "${built}" size)
file(MD5 "${EXPORTS}" exports_hash)
file(MD5 "${CMAKE_CURRENT_LIST_FILE}" script_hash)
set(stamp "${built} ${time} ${size} ${HIDE_SYMBOLS} ${exports_hash} ${script_hash}")
if(EXISTS "${OUTPUT}" AND EXISTS "${OUTPUT}.stamp")
  file(READ "${OUTPUT}.stamp" last_stamp)
  if(stamp STREQUAL last_stamp)
    return()
  endif()
endif()

cmake_path(GET OUTPUT PARENT_PATH folder)
file(MAKE_DIRECTORY "${folder}")
file(REMOVE "${OUTPUT}" "${OUTPUT}.stamp")
if(HIDE_SYMBOLS)
  # One object, with only the exports global. Without --force-group-allocation the final link would drop
  # sections that another Rust library also has, while our now local symbols still point into them.
  # No --gc-sections: GNU ld would turn the weak references of the code that it drops into strong ones.
  set(object "${folder}/wily.o")
  file(STRINGS "${EXPORTS}" roots)
  list(TRANSFORM roots PREPEND --undefined=)
  run("${LINKER}" -r --force-group-allocation ${roots} "${built}" -o "${object}")
  run("${OBJCOPY}" "--keep-global-symbols=${EXPORTS}" --remove-section=.llvmbc --remove-section=.llvmcmd "${object}")
  run("${AR}" rcs "${OUTPUT}" "${object}")
  file(REMOVE "${object}")
else()
  file(COPY_FILE "${built}" "${OUTPUT}")
  file(TOUCH "${OUTPUT}")
endif()
file(WRITE "${OUTPUT}.stamp" "${stamp}")
