find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)

# utf8proc is linked in. conda-forge has no archive of it, so there its shared library is bundled.
find_path(GPUFAULT_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
cmake_path(GET GPUFAULT_UTF8PROC_INCLUDE_DIR PARENT_PATH utf8proc_prefix)
find_library(GPUFAULT_UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc PATHS "${utf8proc_prefix}"
  PATH_SUFFIXES "lib/${CMAKE_LIBRARY_ARCHITECTURE}" lib64 lib NO_DEFAULT_PATH REQUIRED)
if(NOT GPUFAULT_UTF8PROC_LIBRARY MATCHES "\\.a$")
  file(REAL_PATH "${GPUFAULT_UTF8PROC_LIBRARY}" utf8proc_file)
  string(REGEX MATCH "libutf8proc\\.so\\.[0-9]+" utf8proc_soname "${utf8proc_file}")
  gpufault_bundle("${utf8proc_file}" lib/gpufault/${utf8proc_soname})
endif()

# gpufault_NAME, a library of every source file in `folder`.
function(gpufault_part name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  add_library(gpufault_${name} STATIC ${sources})
  target_link_libraries(gpufault_${name} PUBLIC gpufault_options ${ARGN})
endfunction()

gpufault_part(probe probe gpufault_cudart gpufault_libcuda gpufault_portable gpufault_portable_device_code)
gpufault_part(model model fmt::fmt-header-only)
target_include_directories(gpufault_model SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}")
gpufault_part(os os gpufault_model)
gpufault_part(compare compare gpufault_model)
gpufault_part(runner runner gpufault_compare gpufault_os)
gpufault_part(source report/source gpufault_model)
target_sources(gpufault_source PRIVATE report/unicode.cpp report/word_wrap.cpp)
target_include_directories(gpufault_source SYSTEM PRIVATE "${GPUFAULT_UTF8PROC_INCLUDE_DIR}")
target_link_libraries(gpufault_source PRIVATE "${GPUFAULT_UTF8PROC_LIBRARY}")
gpufault_part(report report/text gpufault_compare gpufault_source)
gpufault_part(html report/html gpufault_report)
gpufault_part(emulate diagnose/emulate gpufault_runner gpufault_html)
include(../cmake/DocumentedErrors.cmake)
gpufault_document_errors(gpufault_emulate)
gpufault_part(explain diagnose/explain gpufault_runner gpufault_report gpufault_re2)
file(GLOB explain_sources CONFIGURE_DEPENDS diagnose/explain/*/*.cpp)
target_sources(gpufault_explain PRIVATE ${explain_sources})
gpufault_part(doctor diagnose/doctor gpufault_runner gpufault_report)
foreach(part IN ITEMS model compare emulate explain doctor)
  target_link_libraries(gpufault_${part} PRIVATE nlohmann_json::nlohmann_json)
endforeach()

# The probe is not among these: a program must get only the probe's object files that it uses.
gpufault_unity_build(gpufault_model gpufault_os gpufault_compare gpufault_runner gpufault_source
  gpufault_report gpufault_html gpufault_emulate gpufault_explain gpufault_doctor)

target_compile_definitions(gpufault_runner PUBLIC
  GPUFAULT_VERSION="${PROJECT_VERSION}" GPUFAULT_RUNTIME="${gpufault_runtime_soname}")
target_compile_definitions(gpufault_doctor PRIVATE GPUFAULT_DEVICE_CODE="${device_code}")

gpufault_embed(gpufault_html page_style.h kPageStyle report/html/page.css)
gpufault_embed(gpufault_html page_script.h kPageScript report/html/page.js)
# What an exported case may use, each file before those that need it.
gpufault_embed(gpufault_source export_support.h kExportSupport
  report/source/support/checks.cuh report/source/support/driver_checks.cuh
  report/source/support/worker_process.cuh probe/bytes.h probe/device_array.h
  probe/streams.h probe/streams.cpp probe/texture_image.h probe/unmapped.h probe/libraries.h
  probe/marker.h probe/driver_api.h probe/virtual_memory.h)

# Everything below the commands.
add_library(gpufault_parts INTERFACE)
target_link_libraries(gpufault_parts INTERFACE gpufault_html gpufault_emulate gpufault_explain gpufault_doctor)

# The program itself never links CUDA.
file(GLOB command_sources CONFIGURE_DEPENDS commands/*.cpp)
add_executable(gpufault ${command_sources})
target_link_libraries(gpufault PRIVATE gpufault_parts gpufault_portable CLI11::CLI11)
gpufault_unity_build(gpufault)
gpufault_place(gpufault bin)

file(GLOB measurements CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/results"
     "${PROJECT_SOURCE_DIR}/results/tables/*.json" "${PROJECT_SOURCE_DIR}/results/toolkits/*.json")
foreach(file IN LISTS measurements)
  gpufault_bundle("${PROJECT_SOURCE_DIR}/results/${file}" share/gpufault/${file})
endforeach()

function(gpufault_bundle_python folder destination)
  file(GLOB modules CONFIGURE_DEPENDS ${folder}/*.py)
  foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME file)
    gpufault_bundle("${module}" libexec/gpufault/${destination}/${file})
  endforeach()
endfunction()
gpufault_bundle_python(probe/python python-probe)
gpufault_bundle_python(diagnose/emulate/python python-startup)

# For `emulate`, since set-up may have installed a compiler that is not on PATH. It is not installed.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/share/gpufault/compilers"
     CONTENT "${CMAKE_CUDA_COMPILER}\n${CMAKE_CXX_COMPILER}\n")

add_executable(locate-driver helpers/locate_driver.cpp)
target_link_libraries(locate-driver PRIVATE gpufault_model gpufault_portable nlohmann_json::nlohmann_json)
gpufault_place(locate-driver libexec/gpufault)
add_dependencies(gpufault locate-driver)

add_executable(gpu-monitor helpers/gpu_monitor.cpp)
target_link_libraries(gpu-monitor PRIVATE gpufault_model gpufault_portable)
gpufault_place(gpu-monitor libexec/gpufault)
add_dependencies(gpufault gpu-monitor)

add_executable(inspect helpers/inspect.cpp)
target_link_libraries(inspect PRIVATE gpufault_model gpufault_cudart gpufault_portable)
gpufault_place(inspect libexec/gpufault)

add_executable(health-check helpers/health_check.cpp)
target_link_libraries(health-check PRIVATE gpufault_probe)
gpufault_place(health-check libexec/gpufault)

# Named as in wire/workloads.h.
function(gpufault_workloads source)
  add_library(gpufault_${source} OBJECT helpers/workloads/${source}.cpp)
  target_link_libraries(gpufault_${source} PUBLIC gpufault_probe)
  foreach(name IN LISTS ARGN)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE gpufault_${source})
    gpufault_place(${name} libexec/gpufault/workloads)
    add_dependencies(gpufault ${name})
  endforeach()
endfunction()
gpufault_workloads(launches
  launches-unchecked launches-last-error-each launches-sync-each launches-blocking)
gpufault_workloads(new_context context-after-success context-after-fault)

# Google Benchmark comes as a shared library, so an installation bundles it and what it needs. An
# RPATH, unlike a RUNPATH, also serves those libraries' own needs. CUDA 13.2's runtime needs the
# libstdc++ among them too.
add_executable(benchmark-report helpers/benchmark_report/benchmark_report.cpp)
target_link_libraries(benchmark-report PRIVATE gpufault_runner gpufault_compare benchmark::benchmark)
target_link_options(benchmark-report PRIVATE "LINKER:--disable-new-dtags")
set_target_properties(benchmark-report PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/gpufault"
  BUILD_WITH_INSTALL_RPATH OFF INSTALL_RPATH "$ORIGIN/../../lib/gpufault")
install(TARGETS benchmark-report
  RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so"
  RUNTIME DESTINATION libexec/gpufault LIBRARY DESTINATION lib/gpufault)
add_dependencies(gpufault benchmark-report)

# Even cudaGetErrorName initialises the driver, so the build hides the driver from it.
add_executable(error-table helpers/error_table.cpp)
target_link_libraries(error-table PRIVATE gpufault_model gpufault_portable)
gpufault_place(error-table libexec/gpufault)
set(libraries "${PROJECT_BINARY_DIR}/lib/gpufault")
set(error_header "${PROJECT_BINARY_DIR}/generated/runtime_errors.h")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
add_custom_command(OUTPUT "${error_header}" DEPENDS error-table VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E env "LD_LIBRARY_PATH=${libraries}/empty-driver"
          $<TARGET_FILE:error-table> "${gpufault_runtime_file}" "${error_header}")
add_library(gpufault_runtime_errors INTERFACE "${error_header}")
target_include_directories(gpufault_runtime_errors SYSTEM INTERFACE "${PROJECT_BINARY_DIR}")

add_executable(make-catalogue helpers/make_catalogue.cpp)
target_link_libraries(make-catalogue PRIVATE
  gpufault_runner gpufault_source gpufault_runtime_errors gpufault_portable)

# These wait for other processes or format a page of text, so optimising them would gain nothing.
set(unoptimised gpufault gpufault_os gpufault_runner gpufault_source gpufault_report gpufault_html
  gpufault_emulate gpufault_doctor locate-driver gpu-monitor inspect benchmark-report error-table
  make-catalogue)
gpufault_precompile(harness-headers LIBRARIES fmt::fmt-header-only
  HEADERS <algorithm> <chrono> <filesystem> <functional> <map> <optional> <set> <sstream> <variant>
          <fmt/format.h> <fmt/ranges.h>)
gpufault_optimise(-O0 harness-headers ${unoptimised})
gpufault_use_precompiled(harness-headers ${unoptimised})
# Of a template's copies the linker keeps the first. These objects come first, so that `diff` and
# `explain`, which read gigabytes, get the optimised copies of std::string and its like.
foreach(part IN ITEMS model compare explain)
  target_link_options(gpufault PRIVATE "$<TARGET_OBJECTS:gpufault_${part}>")
endforeach()
