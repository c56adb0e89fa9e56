#include "emulator/api/cudart/entry.h"

#include "emulator/api/cudart/registry.h"
#include "emulator/api/streams.h"

namespace gpufault::emulator {
namespace {

// Skips a module that cannot be loaded, because a launch from it will report the error.
void load_every_module(Context& context) {
  for (const auto& [host_stub, kernel] : registry().kernels) {
    try {
      context.modules.program(*kernel.module);
    } catch (const ApiError&) {
      continue;
    }
  }
}

cudaError_t keep_as_last_error(Status status) {
  if (status != Status::kSuccess && status != Status::kNotReady) {
    runtime_thread().last_error = to_error(status);
  }
  return to_error(status);
}

}  // namespace

RuntimeThread& runtime_thread() {
  thread_local RuntimeThread state;
  return state;
}

cudaError_t note_result(cudaError_t code, const std::string& reason) {
  return keep_as_last_error(note_status(to_status(code), reason));
}

int current_ordinal() {
  const Context* context = host_thread().context;
  return context != nullptr ? system().ordinal_of(context->device()) : 0;
}

Context& context_of(int ordinal) {
  const DeviceId device = system().device_at(ordinal);
  Context& context = system().primary_context(device);
  // The runtime retains each primary context once, and never releases it.
  const bool is_first_use = registry().retained_devices.insert(device).second;
  if (is_first_use) system().retain_primary_context(device);
  if (is_first_use || !context.is_active()) {
    context.activate();
    if (system().machine.loads_eagerly) load_every_module(context);
  }
  return context;
}

Context& current_context() {
  Context*& current = host_thread().context;
  if (current != nullptr && current->is_active()) return *current;
  require(current == nullptr || system().is_primary(*current), Status::kContextIsDestroyed,
          "the thread's current context has been destroyed");
  current = &context_of(current_ordinal());
  return *current;
}

Stream& stream_of(cudaStream_t handle) { return find_stream(handle, current_context); }

cudaError_t with_driver(Body<> body, const char* name) {
  const ApiCall call(name);
  start_driver();
  return keep_as_last_error(run_call([&] {
    const Status status = system().machine.start_status;
    return status != Status::kSuccess ? status : body();
  }));
}

cudaError_t with_context(Body<Context&> body, const char* name) {
  const auto unless_dead = [&] {
    Context& context = current_context();
    context.require_alive();
    return body(context);
  };
  return with_driver(unless_dead, name);
}

}  // namespace gpufault::emulator
