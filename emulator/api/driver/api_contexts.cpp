// Creating and destroying contexts, and each thread's stack of them.
#include <utility>

#include "emulator/api/devices.h"
#include "emulator/api/driver/entry.h"

using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

namespace {

void push_context(Context& context) {
  HostThread& thread = host_thread();
  if (thread.context != nullptr) {
    if (thread.suspended_count == thread.suspended.size()) {
      not_emulated("a stack of over 256 contexts in one thread", "pop each context that is pushed");
    }
    thread.suspended.at(thread.suspended_count++) = thread.context;
  }
  thread.context = &context;
}

// Returns the context that was current, if any.
Context* pop_context() {
  HostThread& thread = host_thread();
  return std::exchange(thread.context, thread.suspended_count > 0
                                           ? thread.suspended.at(--thread.suspended_count)
                                           : nullptr);
}

void create_context(CUcontext* out, unsigned flags, CUdevice device,
                    const CUexecAffinityParam* affinities, int affinity_count) {
  set_output(out, nullptr);
  const DeviceId place = system().device_at(device);
  checked_context_flags(flags, kAllContextFlags);
  require(affinity_count >= 0 && (affinities == nullptr) == (affinity_count == 0));
  require(affinity_count == 0, Status::kUnsupportedAffinity,
          "only MPS can limit a context to some of the multiprocessors");
  system().primary_context(place).require_alive();
  Context& context = system().create_context(place);
  context.settings.flags = flags;
  push_context(context);
  *out = to_cuda<CUcontext>(context);
}

void destroy_context(CUcontext handle) {
  require(handle != nullptr);
  Context& context = *object_of<Context>(handle);
  require(context.is_active(), Status::kInvalidContext, "the context has been destroyed");
  require(!system().is_primary(context), Status::kInvalidContext,
          "a primary context is released with cuDevicePrimaryCtxRelease");
  context.destroy();
  if (host_thread().context == &context) pop_context();
}

Context& primary_context(CUdevice device) {
  return system().primary_context(system().device_at(device));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): each toolkit declares only some of the forms
extern "C" CUresult cuCtxCreate_v2(CUcontext* pctx, unsigned flags, CUdevice dev) {
  return with_driver([&] { create_context(pctx, flags, dev, nullptr, 0); });
}

extern "C" CUresult cuCtxCreate_v3(CUcontext* pctx, CUexecAffinityParam* paramsArray, int numParams,
                                   unsigned flags, CUdevice dev) {
  return with_driver([&] { create_context(pctx, flags, dev, paramsArray, numParams); });
}
// NOLINTEND(readability-identifier-naming)

#if CUDA_VERSION >= 12050
CUresult cuCtxCreate_v4(CUcontext* pctx, CUctxCreateParams* ctxCreateParams, unsigned flags,
                        CUdevice dev) {
  return with_driver([&] {
    const CUctxCreateParams given =
        ctxCreateParams != nullptr ? *ctxCreateParams : CUctxCreateParams{};
    if (given.cigParams != nullptr) not_emulated("a context that is shared with a graphics API");
    create_context(pctx, flags, dev, given.execAffinityParams, given.numExecAffinityParams);
  });
}
#endif

CUresult cuCtxDestroy(CUcontext ctx) {
  return with_driver([&] { destroy_context(ctx); });
}

// As on a GPU, a destroyed context can be made current, and fails only when it is used.
CUresult cuCtxPushCurrent(CUcontext ctx) {
  return with_driver([&] {
    require(ctx != nullptr);
    push_context(*object_of<Context>(ctx));
  });
}

CUresult cuCtxPopCurrent(CUcontext* pctx) {
  return with_driver([&] {
    set_optional_output(pctx, nullptr);
    set_optional_output(pctx, to_cuda<CUcontext>(bound_context()));
    pop_context();
  });
}

CUresult cuCtxSetCurrent(CUcontext ctx) {
  return with_driver([&] {
    if (ctx == nullptr) {
      pop_context();
    } else {
      host_thread().context = object_of<Context>(ctx).get();
    }
  });
}

CUresult cuCtxGetCurrent(CUcontext* pctx) {
  return with_driver([&] {
    const Context* context = host_thread().context;
    set_output(pctx, context != nullptr ? to_cuda<CUcontext>(*context) : nullptr);
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* pctx, CUdevice dev) {
  return with_driver([&] {
    set_output(pctx, nullptr);
    *pctx = to_cuda<CUcontext>(system().retain_primary_context(system().device_at(dev)));
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev) {
  return with_driver([&] { system().release_primary_context(system().device_at(dev)); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice dev) {
  return with_driver([&] { primary_context(dev).destroy(); });
}

// A primary context can always map host memory, and that flag is neither taken nor reported here.
CUresult cuDevicePrimaryCtxSetFlags(CUdevice dev, unsigned flags) {
  return with_driver([&] {
    Context& context = primary_context(dev);
    context.settings.flags = checked_context_flags(flags, kAllContextFlags & ~kMapHostFlag);
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice dev, unsigned* flags, int* active) {
  return with_driver([&] {
    const Context& context = primary_context(dev);
    set_output(flags, context.settings.flags & ~kMapHostFlag);
    set_output(active, context.is_active() ? 1 : 0);
  });
}
