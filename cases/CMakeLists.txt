# Each file in a family's folder is a case, named after the file.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*.cu)

set(programs)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE gpufault_probe)
  gpufault_place(${name} libexec/gpufault/cases)
  list(APPEND programs ${name})
endforeach()
set(gpufault_case_sources "${sources}" PARENT_SCOPE)

set(catalogue "${PROJECT_BINARY_DIR}/share/gpufault/catalogue.json")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/gpufault")
add_custom_command(OUTPUT "${catalogue}" DEPENDS make-catalogue ${programs} ${sources} VERBATIM
  COMMAND make-catalogue "${catalogue}" "${PROJECT_SOURCE_DIR}"
          "${PROJECT_BINARY_DIR}/libexec/gpufault/cases" ${sources})
add_custom_target(catalogue ALL DEPENDS "${catalogue}")
install(FILES "${catalogue}" DESTINATION share/gpufault)

# All that `gpufault run` needs, without the tests.
add_custom_target(suite)
add_dependencies(suite gpufault catalogue inspect health-check gpufault_emulator)
