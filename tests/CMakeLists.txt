find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(gpufault_test_options INTERFACE)
target_link_libraries(gpufault_test_options INTERFACE gpufault_options GTest::gmock GTest::gtest_main)
target_include_directories(gpufault_test_options SYSTEM INTERFACE "${RAPIDJSON_INCLUDE_DIR}")
target_compile_definitions(gpufault_test_options INTERFACE
  SOURCE_ROOT="${PROJECT_SOURCE_DIR}" BUILD_ROOT="${PROJECT_BINARY_DIR}")
# Optimising tests costs more time than it saves.
target_compile_options(gpufault_test_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)

function(gpufault_test_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE gpufault_test_options ${ARGN})
  gpufault_unity_build(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${folder} TIMEOUT 300)
endfunction()

add_executable(misbehaving-case children/misbehaving_case.cpp)
target_link_libraries(misbehaving-case PRIVATE gpufault_probe)
add_executable(mock-gpu-case children/mock_gpu_case.cpp)
target_link_libraries(mock-gpu-case PRIVATE gpufault_options)

add_executable(timed-case children/timed_case.cu)
target_link_libraries(timed-case PRIVATE gpufault_probe)
add_library(mock-nvml MODULE children/mock_nvml.cpp)
target_link_libraries(mock-nvml PRIVATE gpufault_options)
set_target_properties(mock-nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY mock-nvml)
add_library(crashing-driver MODULE children/crashing_driver.cpp)
set_target_properties(crashing-driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY crashing-driver)

gpufault_test_program(harness-tests harness gpufault_parts rapidcheck)
set_source_files_properties(harness/export_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "NVCC=\"${CMAKE_CUDA_COMPILER}\";NVCC_HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
# It includes RapidJSON, for which scripts/lint.sh needs options of its own.
set_source_files_properties(harness/schema.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(harness-tests suite misbehaving-case mock-gpu-case timed-case mock-nvml
                 crashing-driver)

add_executable(kernel-bugs children/kernel_bugs.cu)
target_link_libraries(kernel-bugs PRIVATE gpufault_options gpufault_cudart)
target_compile_options(kernel-bugs PRIVATE -lineinfo --generate-code=arch=compute_75,code=compute_75)
add_dependencies(harness-tests kernel-bugs)

foreach(program IN ITEMS mistakes causes waits)
  add_executable(${program} children/${program}.cu)
  target_link_libraries(${program} PRIVATE gpufault_options gpufault_cudart)
  target_compile_options(${program} PRIVATE -g -Xcompiler=-gdwarf-4 -O0 -lineinfo --extended-lambda
    --generate-code=arch=compute_75,code=compute_75)
  add_dependencies(harness-tests ${program})
endforeach()

# Linked in, so that these tests could not reach a real GPU by any accident of the loader.
gpufault_test_program(emulator-tests emulator gpufault_runtime gpufault_driver)
set_source_files_properties(emulator/per_thread.cu PROPERTIES COMPILE_OPTIONS --default-stream=per-thread)
target_compile_options(emulator-tests PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_75,code=compute_75>)

include(cases.cmake)

if(TARGET gpufault_cublas)
  add_test(NAME cublas.products COMMAND gpufault emulate "${CMAKE_CURRENT_SOURCE_DIR}/children/products.cu")
  set_tests_properties(cublas.products PROPERTIES LABELS emulator
    PASS_REGULAR_EXPRESSION "the products are right.*not emulated: cublasSscal")
endif()

add_subdirectory(course)
add_subdirectory(fuzz)
add_subdirectory(lesson)
add_subdirectory(libraries)

add_test(NAME browser.report_page COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/browser/report_page.sh"
         "${PROJECT_BINARY_DIR}")
set_tests_properties(browser.report_page PROPERTIES LABELS browser SKIP_RETURN_CODE 77 TIMEOUT 300)

foreach(script IN ITEMS batch_job includes machine_code nvml_header package setup toolkit tutorial)
  add_test(NAME script.${script} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/scripts/${script}.sh"
           "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${CMAKE_CPACK_COMMAND}")
  set_tests_properties(script.${script} PROPERTIES LABELS script SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
