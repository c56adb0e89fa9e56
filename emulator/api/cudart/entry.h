// What every runtime entry point does: start the driver, find the context and set the last error.
#pragma once

#include <cuda_runtime_api.h>

#include "emulator/api/call.h"

namespace gpufault::emulator {

// The core's statuses are numbered as the runtime's errors are.
constexpr cudaError_t to_error(Status status) { return static_cast<cudaError_t>(status); }
constexpr Status to_status(cudaError_t error) { return static_cast<Status>(error); }

// This is for the errors of the runtime's own checks, which the core need not know.
inline void require(bool condition, cudaError_t otherwise, const char* reason = "") {
  require(condition, to_status(otherwise), reason);
}

// What the runtime keeps for a host thread, beside the core's HostThread.
struct RuntimeThread {
  cudaError_t last_error = cudaSuccess;
};
RuntimeThread& runtime_thread();

// Returns `code`, and stores it as the thread's last error unless it is cudaSuccess or
// cudaErrorNotReady.
cudaError_t note_result(cudaError_t code, const std::string& reason = {});

// These require the monitor's lock, and throw ApiError.
int current_ordinal();
// Returns the device's primary context, and activates it if need be.
Context& context_of(int ordinal);
// Returns the thread's current context, which is the primary one unless the program chose another.
Context& current_context();
Stream& stream_of(cudaStream_t handle);

// Runs an entry point that needs a device but no context.
cudaError_t with_driver(Body<> body, const char* name = __builtin_FUNCTION());
// Runs an entry point that needs the current context, and so returns its sticky error if it has
// one.
cudaError_t with_context(Body<Context&> body, const char* name = __builtin_FUNCTION());

}  // namespace gpufault::emulator
