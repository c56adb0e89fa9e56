add_executable(instrument-benchmark instrument.cpp traced_call.cpp)
target_link_libraries(instrument-benchmark PRIVATE
  gpufault_runner gpufault_compare gpufault_probe benchmark::benchmark)
target_compile_definitions(instrument-benchmark PRIVATE GPUFAULT_PROGRAM="$<TARGET_FILE:gpufault>")
set_target_properties(instrument-benchmark PROPERTIES BUILD_WITH_INSTALL_RPATH OFF)
add_dependencies(instrument-benchmark suite)
