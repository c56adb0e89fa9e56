// Allocating and pinning.
#include "emulator/runtime/entry.h"

using namespace gpufault::emulator;

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return with_context([&](Context& context) {
    give(devPtr, nullptr);
    if (size == 0) return;
    const ptx::Window memory = system().device_memory.allocate(context.device(), {.bytes = size});
    *devPtr = pointer_to(memory.begin);
  });
}

cudaError_t cudaFree(void* devPtr) {
  return with_context([&](Context& context) {
    if (devPtr == nullptr) return cudaSuccess;
    const cudaError_t waited = context.wait_for(context.pending_work());
    if (waited == cudaSuccess) system().device_memory.free(address_of(devPtr));
    return waited;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return with_context([&](Context& context) {
    const std::uint64_t used = system().device_memory.used_bytes(context.device());
    if (free != nullptr) *free = device_model::kMemoryBytes - used;
    if (total != nullptr) *total = device_model::kMemoryBytes;
  });
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned flags) {
  return with_context([&](Context&) {
    constexpr unsigned kKnown =
        cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    require(pHost != nullptr && (flags & ~kKnown) == 0);
    *pHost = size == 0 ? nullptr : system().pinned_memory.allocate(size);
  });
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return cudaHostAlloc(ptr, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void* ptr) {
  return with_context([&](Context& context) {
    if (ptr == nullptr) return cudaSuccess;
    const cudaError_t waited = context.wait_for(context.pending_work());
    if (waited == cudaSuccess) system().pinned_memory.free(ptr);
    return waited;
  });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned flags) {
  return with_context([&](Context&) {
    require(flags == 0 && system().pinned_memory.window_at(address_of(pHost)) != nullptr);
    give(pDevice, pHost);
  });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned flags) {
  return with_context([&](Context&) {
    if ((flags & ~unsigned{cudaHostRegisterPortable | cudaHostRegisterMapped}) != 0) {
      not_emulated("cudaHostRegister with flags " + std::to_string(flags));
    }
    require(!system().device_memory.is_device_address(address_of(ptr)));
    system().pinned_memory.add_registration(ptr, size);
  });
}

cudaError_t cudaHostUnregister(void* ptr) {
  return with_context([&](Context&) { system().pinned_memory.remove_registration(ptr); });
}
