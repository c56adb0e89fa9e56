#include "emulator/runtime/entry.h"

#include <utility>

namespace gpufault::emulator {

ThreadState& this_thread() {
  thread_local ThreadState state;
  return state;
}

cudaError_t note_result(cudaError_t code) {
  if (code != cudaSuccess && code != cudaErrorNotReady) this_thread().last_error = code;
  return code;
}

DeviceId device_at(int ordinal) {
  const std::vector<DeviceId>& visible = system().machine.visible;
  require(ordinal >= 0 && std::cmp_less(ordinal, visible.size()), cudaErrorInvalidDevice);
  return visible[ordinal];
}

Context& context_of(int ordinal) {
  const DeviceId device = device_at(ordinal);
  std::unique_ptr<Context>& context = system().contexts[device];
  if (!context) context = std::make_unique<Context>(device);
  return *context;
}

Stream& stream_of(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) {
    return context_of(this_thread().ordinal).legacy_stream();
  }
  if (handle == cudaStreamPerThread) not_emulated("cudaStreamPerThread");
  for (const auto& [device, context] : system().contexts) {
    if (Stream* stream = context->find_stream(handle)) return *stream;
  }
  throw Refusal{cudaErrorInvalidResourceHandle};
}

}  // namespace gpufault::emulator
