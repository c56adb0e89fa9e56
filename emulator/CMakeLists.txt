file(GLOB ptx_sources CONFIGURE_DEPENDS ptx/*.cpp)
add_library(gpufault_ptx STATIC ${ptx_sources})
target_link_libraries(gpufault_ptx PUBLIC gpufault_options)

file(GLOB runtime_sources CONFIGURE_DEPENDS device/*.cpp runtime/*.cpp)
add_library(gpufault_runtime OBJECT ${runtime_sources})
target_link_libraries(gpufault_runtime PUBLIC gpufault_ptx gpufault_cuda_headers gpufault_runtime_errors)

add_library(gpufault_emulator SHARED)
target_link_libraries(gpufault_emulator PRIVATE gpufault_runtime gpufault_portable)

# With the real runtime's SONAME and symbol version, a preloaded copy takes its place entirely.
configure_file(exports.map.in exports.map @ONLY)
target_link_options(gpufault_emulator PRIVATE
  "LINKER:-soname,${gpufault_runtime_soname}"
  "LINKER:--version-script,${CMAKE_CURRENT_BINARY_DIR}/exports.map"
  "LINKER:-Bsymbolic" "LINKER:--no-undefined")
set_target_properties(gpufault_emulator PROPERTIES OUTPUT_NAME gpufault-emulator NO_SONAME ON)
gpufault_place(gpufault_emulator lib/gpufault/emulator)
