// The last-error slot, error names and versions. None of these needs a device.
#include <utility>

#include "emulator/runtime/entry.h"
#include "generated/runtime_errors.h"

using namespace gpufault::emulator;

namespace {

gpufault::RuntimeError look_up(cudaError_t code) {
  for (const gpufault::RuntimeError& known : gpufault::kRuntimeErrors) {
    if (known.code == code) return known;
  }
  return {.code = code, .name = "unrecognized error code", .message = "unrecognized error code"};
}

}  // namespace

// Lets a program find out that it is emulated.
extern "C" int gpufault_emulator_version() { return CUDART_VERSION; }

cudaError_t cudaGetLastError() { return std::exchange(this_thread().last_error, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return this_thread().last_error; }

const char* cudaGetErrorName(cudaError_t error) { return look_up(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return look_up(error).message; }

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  if (runtimeVersion == nullptr) return note_result(cudaErrorInvalidValue);
  *runtimeVersion = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  return cudaRuntimeGetVersion(driverVersion);
}
