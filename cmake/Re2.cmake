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
  target_link_libraries(gpufault_re2 INTERFACE "${GPUFAULT_RE2_ARCHIVE}" Threads::Threads)
  return()
endif()

find_library(GPUFAULT_RE2_LIBRARY re2 ${re2_search} REQUIRED)
target_link_libraries(gpufault_re2 INTERFACE "${GPUFAULT_RE2_LIBRARY}")
# An RPATH, unlike a RUNPATH, also serves RE2's own needs. Those may include a newer libstdc++ than
# the compiler's, and so our own copy's symbols must not stand in for that one's.
target_link_options(gpufault_re2 INTERFACE
  "LINKER:--disable-new-dtags,--allow-shlib-undefined,--exclude-libs,ALL")

# RE2 and all that it needs but libc, each under the name that the loader asks for.
execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C "${CMAKE_OBJDUMP}" -p "${GPUFAULT_RE2_LIBRARY}"
                OUTPUT_VARIABLE re2_headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "SONAME +([^\n]+)" re2_soname "${re2_headers}")
gpufault_bundle("${GPUFAULT_RE2_LIBRARY}" lib/gpufault/${CMAKE_MATCH_1})
execute_process(COMMAND ldd "${GPUFAULT_RE2_LIBRARY}"
                OUTPUT_VARIABLE re2_needs COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\t\n]+ => /[^\n]+" re2_needs "${re2_needs}")
list(FILTER re2_needs EXCLUDE REGEX "^(/|ld-linux|lib(c|m|dl|rt|pthread)\\.so)")
foreach(need IN LISTS re2_needs)
  string(REGEX MATCH "^(.+) => (.+) \\(0x" need "${need}")
  gpufault_bundle("${CMAKE_MATCH_2}" lib/gpufault/${CMAKE_MATCH_1})
endforeach()
