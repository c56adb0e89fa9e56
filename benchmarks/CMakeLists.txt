add_executable(gpufault-benchmarks instrument.cpp traced_call.cpp fleet.cpp)
target_link_libraries(gpufault-benchmarks PRIVATE
  gpufault_runner gpufault_compare gpufault_probe benchmark::benchmark)
target_compile_definitions(gpufault-benchmarks PRIVATE GPUFAULT_PROGRAM="$<TARGET_FILE:gpufault>")
set_target_properties(gpufault-benchmarks PROPERTIES BUILD_WITH_INSTALL_RPATH OFF)
add_dependencies(gpufault-benchmarks suite)
