// The stream-ordered allocator and its pools.
#include <algorithm>
#include <span>

#include "emulator/api/cudart/entry.h"
#include "emulator/core/work/stream.h"

using namespace gpufault::emulator;

namespace {

// The calls on pools differ in the code that they give for a bad ordinal.
DeviceId pool_device(int ordinal, Status if_absent = Status::kInvalidValue) {
  require_value(ordinal >= 0 && std::cmp_less(ordinal, system().machine.visible.size()),
                "the device", ordinal, if_absent);
  return system().device_at(ordinal);
}

DeviceId pool_device(const cudaMemLocation& location, Status if_absent = Status::kInvalidValue) {
  constexpr int kLastHostType = 3;  // Older toolkits have no names for the host's types.
  const int type = location.type;
  if (type > cudaMemLocationTypeDevice && type <= kLastHostType) {
    not_emulated("a memory pool in host memory", "use cudaMallocHost");
  }
  require(type == cudaMemLocationTypeDevice, "the location is not a device");
  return pool_device(location.id, if_absent);
}

void require_plain_memory(cudaMemAllocationType type) {
#if CUDART_VERSION >= 13000
  if (type == cudaMemAllocationTypeManaged) {
    not_emulated("a pool of managed memory", "use cudaMallocManaged");
  }
#endif
  require(type == cudaMemAllocationTypePinned, "the type must be cudaMemAllocationTypePinned");
}

MemoryPool::Properties pool_properties(const cudaMemPoolProps& given) {
  require_plain_memory(given.allocType);
  require(std::ranges::all_of(given.reserved, [](unsigned char byte) { return byte == 0; }),
          "the reserved bytes must be zero");
  const bool is_exportable = given.handleTypes != cudaMemHandleTypeNone;
  require(!is_exportable || (system().machine.has_ipc &&
                             given.handleTypes == cudaMemHandleTypePosixFileDescriptor),
          "the device does not support that handle type");
  MemoryPool::Properties properties{.device = pool_device(given.location)};
#if CUDART_VERSION >= 12020
  properties.max_bytes = given.maxSize;
#endif
  return properties;
}

void set_pool_access(MemoryPool& pool, const cudaMemAccessDesc* list, size_t count) {
  require(list != nullptr || count == 0);
  for (const cudaMemAccessDesc& wanted : std::span(list, count)) {
    const MemoryPool::Access access = MemoryPool::checked_access(wanted.flags);
    pool.set_access(pool_device(wanted.location, Status::kInvalidDevice), access);
  }
}

}  // namespace

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
  return with_context([&](Context&) {
    set_output(devPtr, nullptr);
    Stream& stream = stream_of(hStream);
    MemoryPool& pool = system().pools.current_pool(stream.context().device());
    *devPtr = pointer_to(allocate_in_stream(pool, size, stream));
  });
}
PER_THREAD_VARIANT(cudaMallocAsync, _ptsz)

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream) {
  return with_context([&](Context&) {
    set_output(ptr, nullptr);
    *ptr = pointer_to(allocate_in_stream(*object_of<MemoryPool>(memPool), size, stream_of(stream)));
  });
}
PER_THREAD_VARIANT(cudaMallocFromPoolAsync, _ptsz)

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return with_context([&](Context&) { free_in_stream(address_of(devPtr), stream_of(hStream)); });
}
PER_THREAD_VARIANT(cudaFreeAsync, _ptsz)

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
  return with_context([&](Context&) {
    set_output(memPool,
               to_cuda<cudaMemPool_t>(system().pools.default_pool(system().device_at(device))));
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
  return with_context([&](Context&) {
    set_output(memPool, to_cuda<cudaMemPool_t>(system().pools.current_pool(pool_device(device))));
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool) {
  return with_context([&](Context&) {
    system().pools.set_current_pool(pool_device(device), *object_of<MemoryPool>(memPool));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* memPool, const cudaMemPoolProps* poolProps) {
  return with_context([&](Context&) {
    if (memPool == nullptr || poolProps == nullptr) fail(Status::kInvalidValue);
    system().captures.forbid_unsafe_call();
    *memPool = to_cuda<cudaMemPool_t>(system().pools.create(pool_properties(*poolProps)));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
  return with_context([&](Context&) { system().pools.destroy(*object_of<MemoryPool>(memPool)); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep) {
  return with_context([&](Context&) {
    system().captures.forbid_unsafe_call();
    object_of<MemoryPool>(memPool)->trim(minBytesToKeep);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return with_context([&](Context&) { object_of<MemoryPool>(memPool)->set(attr, value); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return with_context([&](Context&) { object_of<MemoryPool>(memPool)->get(attr, value); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const cudaMemAccessDesc* descList,
                                 size_t count) {
  return with_context(
      [&](Context&) { set_pool_access(*object_of<MemoryPool>(memPool), descList, count); });
}
