// __device__ and __constant__ variables, which the host names by their shadows' addresses.
#include "emulator/runtime/copies.h"
#include "emulator/runtime/entry.h"
#include "emulator/runtime/modules.h"

using namespace gpufault::emulator;

namespace {

void* locate_symbol(Context& context, const void* shadow, size_t offset, size_t bytes) {
  const auto registered = registry().variables.find(shadow);
  require(registered != registry().variables.end(), cudaErrorInvalidSymbol);
  const DeviceName& name = registered->second;
  const ptx::Symbol* variable = context.program(name.module->syntax())->find_variable(name.name);
  require(variable != nullptr, cudaErrorInvalidSymbol);
  require(offset <= variable->bytes && bytes <= variable->bytes - offset);
  return pointer_to(variable->value + offset);
}

}  // namespace

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return with_context(
      [&](Context& context) { give(devPtr, locate_symbol(context, symbol, 0, 0)); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return with_context([&](Context& context) {
    require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
            cudaErrorInvalidMemcpyDirection);
    void* variable = locate_symbol(context, symbol, offset, count);
    return copy_and_wait({.to = variable, .from = src, .width = count, .kind = kind});
  });
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return with_context([&](Context& context) {
    require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
            cudaErrorInvalidMemcpyDirection);
    const void* variable = locate_symbol(context, symbol, offset, count);
    return copy_and_wait({.to = dst, .from = variable, .width = count, .kind = kind});
  });
}
