// Gets a user's program ready for the emulator. All of it throws UsageError, with the way out.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/runner/installation.h"

namespace gpufault {

// The nvcc that CUDACXX names, or else the one on PATH, the one that built gpufault, or the one in
// CUDA_HOME or /usr/local/cuda.
std::filesystem::path find_nvcc();

// The compiler's messages go to standard error.
void compile_for_emulator(const std::filesystem::path& source,
                          const std::vector<std::string>& flags,
                          const std::filesystem::path& program);

// The file name of the emulator that stands in for the program's runtime.
std::string emulator_for(const std::filesystem::path& program, const Installation& installation);

}  // namespace gpufault
