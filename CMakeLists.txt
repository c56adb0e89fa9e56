cmake_minimum_required(VERSION 3.22...3.25)
project(gpufault VERSION 0.1.0 LANGUAGES CXX)

option(GPUFAULT_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Toolkit.cmake)
include(cmake/Options.cmake)
include(cmake/BuildTime.cmake)
include(cmake/Layout.cmake)
include(cmake/Embed.cmake)
include(cmake/Re2.cmake)

find_package(benchmark 1.6 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

add_subdirectory(harness)
add_subdirectory(emulator)
add_subdirectory(kernels)
add_subdirectory(cases)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()

include(cmake/Package.cmake)
