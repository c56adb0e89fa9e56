// The last-error slot, error names and versions. None of these needs a device.
#include <utility>

#include "emulator/api/cudart/entry.h"
#include "emulator/checks/error_names.h"
#include "emulator/core/base/driver_status.h"

using namespace gpufault::emulator;

namespace {

cudaError_t as_read(cudaError_t code) {
  notify(&Hooks::error_read, to_status(code));
  return code;
}

// With no device, NVIDIA's runtime keeps that as every thread's last error.
cudaError_t as_result(cudaError_t code) {
  start_driver();
  if (driver_status() == Status::kSuccess && system().machine.start_status == Status::kNoDevice)
    code = cudaErrorNoDevice;
  host_thread().call.result = to_status(code);
  return as_read(code);
}

}  // namespace

// Lets a program find out that it is emulated.
extern "C" int gpufault_emulator_version() { return CUDART_VERSION; }

cudaError_t cudaGetLastError() {
  const ApiCall call;
  return as_result(std::exchange(runtime_thread().last_error, cudaSuccess));
}

cudaError_t cudaPeekAtLastError() {
  const ApiCall call;
  return as_result(runtime_thread().last_error);
}

const char* cudaGetErrorName(cudaError_t error) { return look_up(as_read(error)).name; }

const char* cudaGetErrorString(cudaError_t error) { return look_up(as_read(error)).message; }

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  const ApiCall call;
  if (runtimeVersion == nullptr) return note_result(cudaErrorInvalidValue);
  *runtimeVersion = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  const ApiCall call;
  return cudaRuntimeGetVersion(driverVersion);
}
