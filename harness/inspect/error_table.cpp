// Run by the build: writes the toolkit's own error names and messages as a C++ header, for the
// catalogue and the emulator.
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string_view>

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "usage: error-table HEADER\n";
    return EXIT_FAILURE;
  }
  std::ofstream header(arguments[1]);
  header << "// Generated from the toolkit's libcudart.\n#pragma once\nnamespace gpufault {\n"
            "struct RuntimeError { int code; const char* name; const char* message; };\n"
            "inline constexpr RuntimeError kRuntimeErrors[] = {\n";
  for (int code = 0; code <= cudaErrorApiFailureBase; ++code) {
    const std::string_view name = cudaGetErrorName(static_cast<cudaError_t>(code));
    if (!name.starts_with("cuda")) continue;
    header << "  {" << code << ", " << std::quoted(name) << ", "
           << std::quoted(cudaGetErrorString(static_cast<cudaError_t>(code))) << "},\n";
  }
  header << "};\n}\n" << std::flush;
  return header ? EXIT_SUCCESS : EXIT_FAILURE;
}
