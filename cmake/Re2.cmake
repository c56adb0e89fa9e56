# RE2 as the target gpufault_re2. It is linked in where its archive needs nothing else. Releases
# from mid-2023 need Abseil, and conda's have no archive: those are shared, and are bundled.

find_path(GPUFAULT_RE2_INCLUDE_DIR re2/re2.h REQUIRED)
# Beside the header, so that conda's header never meets the system's library.
cmake_path(GET GPUFAULT_RE2_INCLUDE_DIR PARENT_PATH re2_prefix)
set(re2_search PATHS "${re2_prefix}" PATH_SUFFIXES "lib/${CMAKE_LIBRARY_ARCHITECTURE}" lib64 lib
               NO_DEFAULT_PATH)
find_library(GPUFAULT_RE2_ARCHIVE libre2.a ${re2_search})
file(STRINGS "${GPUFAULT_RE2_INCLUDE_DIR}/re2/re2.h" re2_abseil_includes REGEX "#include .absl/")

add_library(gpufault_re2 INTERFACE)
target_include_directories(gpufault_re2 SYSTEM INTERFACE "${GPUFAULT_RE2_INCLUDE_DIR}")
if(GPUFAULT_RE2_ARCHIVE AND NOT re2_abseil_includes)
  set(gpufault_re2_is_shared OFF)
  target_link_libraries(gpufault_re2 INTERFACE "${GPUFAULT_RE2_ARCHIVE}" Threads::Threads)
else()
  set(gpufault_re2_is_shared ON)
  find_library(GPUFAULT_RE2_LIBRARY re2 ${re2_search} REQUIRED)
  target_link_libraries(gpufault_re2 INTERFACE "${GPUFAULT_RE2_LIBRARY}")
  # An RPATH, unlike a RUNPATH, also serves RE2's own needs. Those may include a newer libstdc++
  # than the compiler's, and so our own copy's symbols must not stand in for that one's.
  target_link_options(gpufault_re2 INTERFACE
    "LINKER:--disable-new-dtags,--allow-shlib-undefined,--exclude-libs,ALL")
endif()

# In place of gpufault_place, for a program that links RE2.
function(gpufault_place_with_re2 target folder)
  if(NOT gpufault_re2_is_shared)
    gpufault_place(${target} ${folder})
    return()
  endif()
  file(RELATIVE_PATH to_libraries "/${folder}" "/lib/gpufault")
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    BUILD_WITH_INSTALL_RPATH OFF INSTALL_RPATH "$ORIGIN/${to_libraries}")
  install(TARGETS ${target}
    RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so"
    RUNTIME DESTINATION ${folder} LIBRARY DESTINATION lib/gpufault)
endfunction()
