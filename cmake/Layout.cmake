# The build tree is laid out like an installation (harness/wire/layout.h), so both run alike.

set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# Builds `target` in `folder` of the build tree, and installs it there too.
function(gpufault_place target folder)
  file(RELATIVE_PATH to_libraries "/${folder}" "/lib/gpufault")
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    INSTALL_RPATH "$ORIGIN/${to_libraries}")
  install(TARGETS ${target} DESTINATION ${folder})
endfunction()

function(gpufault_bundle source path)
  configure_file("${source}" "${PROJECT_BINARY_DIR}/${path}" COPYONLY)
  cmake_path(GET path PARENT_PATH folder)
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION ${folder})
endfunction()

# Cases load this copy, so they never pick up another release's runtime from the system.
gpufault_bundle("${gpufault_runtime_file}" lib/gpufault/${gpufault_runtime_soname})

# The loader stops at an empty file, which is as good as no driver, even where there is one.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty" CONTENT "")
gpufault_bundle("${PROJECT_BINARY_DIR}/empty" lib/gpufault/empty-driver/libcuda.so.1)

cmake_path(GET gpufault_runtime_file PARENT_PATH runtime_folder)
find_file(GPUFAULT_STUB_DRIVER libcuda.so PATHS "${runtime_folder}/stubs" NO_DEFAULT_PATH)
if(GPUFAULT_STUB_DRIVER)
  gpufault_bundle("${GPUFAULT_STUB_DRIVER}" lib/gpufault/stub-driver/libcuda.so.1)
endif()
