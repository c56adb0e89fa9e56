# Puts text files into a program. generated/HEADER defines embedded::NAME, an array of their texts.
function(gpufault_embed target header name)
  set(texts "")
  foreach(file IN LISTS ARGN)
    file(READ "${CMAKE_CURRENT_SOURCE_DIR}/${file}" text)
    string(APPEND texts "    std::string_view(R\"embedded(${text})embedded\"),\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${header}" @ONLY CONTENT [[
#pragma once
#include <array>
#include <string_view>
namespace gpufault::embedded {
inline constexpr std::array @name@{
@texts@};
}
]])
  target_include_directories(${target} SYSTEM PRIVATE "${PROJECT_BINARY_DIR}")
endfunction()
