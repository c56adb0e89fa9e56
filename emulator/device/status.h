#pragma once

#include <driver_types.h>

#include <string>

namespace gpufault::emulator {

// Thrown where the machine refuses a request. The entry point returns the code.
struct Refusal {
  cudaError_t code;
  std::string reason;  // for a finding, where the code alone leaves a beginner guessing
};

[[noreturn]] void refuse_call(cudaError_t code, const char* reason);

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue,
                    const char* reason = "") {
  if (!condition) refuse_call(otherwise, reason);
}

inline void require(bool condition, const char* reason) {
  require(condition, cudaErrorInvalidValue, reason);
}

}  // namespace gpufault::emulator
