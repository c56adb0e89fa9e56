#pragma once

#include <driver_types.h>

#include "generated/runtime_errors.h"

namespace gpufault::emulator {

// As the runtime that the emulator stands in for names and describes it.
inline RuntimeError look_up(cudaError_t code) {
  for (const RuntimeError& known : kRuntimeErrors) {
    if (known.code == code) return known;
  }
  return {.code = code, .name = "unrecognized error code", .message = "unrecognized error code"};
}

}  // namespace gpufault::emulator
