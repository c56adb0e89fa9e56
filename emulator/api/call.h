// The steps that every entry point of either API takes: lock the monitor, run, and note a failure.
#pragma once

#include <bit>
#include <memory>
#include <string>
#include <type_traits>

#include "emulator/api/api_call.h"
#include "emulator/api/per_thread.h"
#include "emulator/core/base/status.h"
#include "emulator/core/system.h"

namespace gpufault::emulator {

// Refers to an entry point's body, which may return a Status or nothing, or throw ApiError. It
// spares each entry point its own copy of the code that runs it.
template <typename... Arguments>
class Body {
 public:
  template <typename Function>
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for the function
  Body(const Function& function)
      : function_(&function), call_([](const void* erased, Arguments... arguments) {
          const Function& body = *static_cast<const Function*>(erased);
          if constexpr (std::is_void_v<decltype(body(arguments...))>) {
            body(arguments...);
            return Status::kSuccess;
          } else {
            return body(arguments...);
          }
        }) {}

  Status operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  Status (*call_)(const void*, Arguments...);
};

// Throws ApiError if a hook has asked for the current call to fail.
void fail_if_forced();

// Runs the body under the monitor's lock, unless the driver cannot be used, and notes its result.
// The caller must have an ApiCall.
Status run_call(Body<> body);

// Tells the checks if the current call has failed, and returns `status`. The lock must not be held.
Status note_status(Status status, const std::string& reason = {});

// Stores through an out-parameter, which must not be null.
template <typename T>
void set_output(T* out, const std::type_identity_t<T>& value) {
  if (out == nullptr) fail(Status::kInvalidValue, "the pointer for the result is null");
  *out = value;
}

// Stores through an out-parameter that may be null.
template <typename T>
void set_optional_output(T* out, const std::type_identity_t<T>& value) {
  if (out != nullptr) *out = value;
}

// These convert between the core's handles and CUDA's, such as cudaEvent_t.
template <typename CudaHandle>
Handle from_cuda(CudaHandle handle) {
  return std::bit_cast<Handle>(handle);
}

template <typename CudaHandle>
CudaHandle to_cuda(Handle handle) {
  return std::bit_cast<CudaHandle>(handle);
}

template <typename CudaHandle>
CudaHandle to_cuda(const Resource& object) {
  return to_cuda<CudaHandle>(object.handle());
}

// Throws ApiError unless the handle is a live one of that kind.
template <typename Object, typename CudaHandle>
std::shared_ptr<Object> object_of(CudaHandle handle) {
  return system().handles.get<Object>(from_cuda(handle));
}

template <typename Object, typename CudaHandle>
void destroy(CudaHandle handle) {
  system().handles.destroy(object_of<Object>(handle)->handle());
}

}  // namespace gpufault::emulator
