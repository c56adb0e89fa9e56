// Calls that only tune or profile a GPU. They can fail as any call can, and change no result.
#include "emulator/api/cudart/entry.h"
#include "emulator/api/cudart/kernels.h"
#include "emulator/api/devices.h"

using namespace gpufault::emulator;

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cacheConfig) {
  return with_context([&](Context& context) {
    context.settings.cache_preference = checked_cache_preference(cacheConfig);
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* pCacheConfig) {
  return with_context([&](Context& context) {
    set_output(pCacheConfig, static_cast<cudaFuncCache>(context.settings.cache_preference));
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache cacheConfig) {
  return with_context([&](Context& context) {
    load_kernel(context, func);
    checked_cache_preference(cacheConfig);
  });
}

// NOLINTBEGIN(readability-identifier-naming): their header is not in every toolkit
extern "C" cudaError_t cudaProfilerStart() {
  return with_context([](Context&) { system().captures.forbid_unsafe_call(); });
}

extern "C" cudaError_t cudaProfilerStop() {
  return with_context([](Context&) { system().captures.forbid_unsafe_call(); });
}
// NOLINTEND(readability-identifier-naming)
