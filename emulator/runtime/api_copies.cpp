// Copying and filling.
#include <cstring>

#include "emulator/runtime/copies.h"
#include "emulator/runtime/entry.h"

using namespace gpufault::emulator;

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return with_context([&](Context&) {
    return copy_and_wait({.to = dst, .from = src, .width = count, .kind = kind});
  });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return with_context([&](Context&) {
    return copy_in_stream({.to = dst, .from = src, .width = count, .kind = kind},
                          stream_of(stream));
  });
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return with_context([&](Context&) {
    return copy_and_wait({.to = dst,
                          .from = src,
                          .width = width,
                          .kind = kind,
                          .height = height,
                          .to_pitch = dpitch,
                          .from_pitch = spitch});
  });
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return with_context([&](Context&) {
    if (count == 0) return;
    const ptx::Window memory = system().device_memory.allocated_window(address_of(devPtr), count);
    submit(stream_of(stream), {.kind = Work::Kind::kFill, .run = [memory, value](Context&) {
                                 std::memset(memory.data.get(), value, memory.size);
                               }});
  });
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return cudaMemsetAsync(devPtr, value, count, nullptr);
}
