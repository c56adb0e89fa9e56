#pragma once

#include <driver_types.h>

namespace gpufault::emulator {

// Thrown where the machine refuses a request. The entry point returns the code.
struct Refusal {
  cudaError_t code;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw Refusal{otherwise};
}

}  // namespace gpufault::emulator
