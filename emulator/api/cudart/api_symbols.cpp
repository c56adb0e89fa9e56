// The host identifies a __device__ or __constant__ variable by the address of the shadow variable
// that nvcc generates for it.
#include "emulator/api/cudart/copies.h"
#include "emulator/api/cudart/entry.h"
#include "emulator/api/cudart/registry.h"

using namespace gpufault::emulator;

namespace {

ptx::DeviceVariable find_symbol(Context& context, const void* shadow) {
  const auto registered = registry().variables.find(shadow);
  require(registered != registry().variables.end(), cudaErrorInvalidSymbol,
          "pass the __device__ or __constant__ variable itself, not its address or name");
  const DeviceName& name = registered->second;
  const auto variable = context.modules.program(*name.module).find_variable(name.name);
  if (!variable) fail(Status::kInvalidSymbol);
  return *variable;
}

void* locate_symbol(Context& context, const void* shadow, size_t offset, size_t bytes) {
  const ptx::DeviceVariable variable = find_symbol(context, shadow);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset,
          "the copy runs past the end of the variable");
  return pointer_to(variable.address + offset);
}

Copy copy_to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                    cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
          cudaErrorInvalidMemcpyDirection);
  return linear_copy(locate_symbol(current_context(), symbol, offset, bytes), from, bytes, kind);
}

Copy copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                      cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
          cudaErrorInvalidMemcpyDirection);
  return linear_copy(to, locate_symbol(current_context(), symbol, offset, bytes), bytes, kind);
}

}  // namespace

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return with_context(
      [&](Context& context) { set_output(devPtr, locate_symbol(context, symbol, 0, 0)); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return with_context(
      [&](Context& context) { set_output(size, find_symbol(context, symbol).bytes); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return with_context([&](Context&) {
    return copy_synchronously(copy_to_symbol(symbol, src, count, offset, kind), stream_of(nullptr));
  });
}
PER_THREAD_VARIANT(cudaMemcpyToSymbol, _ptds)

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return with_context([&](Context&) {
    return copy_asynchronously(copy_to_symbol(symbol, src, count, offset, kind), stream_of(stream));
  });
}
PER_THREAD_VARIANT(cudaMemcpyToSymbolAsync, _ptsz)

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return with_context([&](Context&) {
    return copy_synchronously(copy_from_symbol(dst, symbol, count, offset, kind),
                              stream_of(nullptr));
  });
}
PER_THREAD_VARIANT(cudaMemcpyFromSymbol, _ptds)

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return with_context([&](Context&) {
    return copy_asynchronously(copy_from_symbol(dst, symbol, count, offset, kind),
                               stream_of(stream));
  });
}
PER_THREAD_VARIANT(cudaMemcpyFromSymbolAsync, _ptsz)
