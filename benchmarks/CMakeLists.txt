add_executable(gpufault-benchmarks main.cpp instrument.cpp traced_call.cpp fleet.cpp explain.cpp runner.cpp)
target_link_libraries(gpufault-benchmarks PRIVATE
  gpufault_runner gpufault_compare gpufault_probe benchmark::benchmark)
target_compile_definitions(gpufault-benchmarks PRIVATE
  GPUFAULT_PROGRAM="$<TARGET_FILE:gpufault>" GPUFAULT_CTEST="${CMAKE_CTEST_COMMAND}")
set_target_properties(gpufault-benchmarks PROPERTIES BUILD_WITH_INSTALL_RPATH OFF)
add_dependencies(gpufault-benchmarks suite)

add_executable(emulator-benchmarks main.cpp vector_add.cpp vector_add_kernel.cu)
target_link_libraries(emulator-benchmarks PRIVATE gpufault_runtime benchmark::benchmark)
target_compile_options(emulator-benchmarks PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_75,code=compute_75>)
set_target_properties(emulator-benchmarks PROPERTIES BUILD_WITH_INSTALL_RPATH OFF)
