#pragma once

#include <dlfcn.h>

#include "harness/wire/trace.h"

namespace gpufault::probe {

// Which library really answers this process's CUDA calls, whatever the flags asked for.
inline Backend loaded_backend() {
  const bool emulated = dlsym(RTLD_DEFAULT, "gpufault_emulator_version") != nullptr;
  return emulated ? Backend::kEmulator : Backend::kCuda;
}

}  // namespace gpufault::probe
