// Reserving addresses, and mapping physical memory there. None of these needs a context.
#include <span>
#include <utility>
#include <vector>

#include "emulator/api/driver/entry.h"

using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

namespace {

DeviceId device_of(const CUmemLocation& location) {
  const int type = location.type;
  constexpr int kLastHostType = 4;  // Older toolkits have no names for the host's types.
  if (type > CU_MEM_LOCATION_TYPE_DEVICE && type <= kLastHostType) {
    not_emulated("virtual memory management for host memory", "use cuMemAllocHost");
  }
  require(type == CU_MEM_LOCATION_TYPE_DEVICE, "the location is not a device");
  return system().device_at(location.id);
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* prop,
                                       CUmemAllocationGranularity_flags option) {
  return with_driver([&] {
    require(prop != nullptr &&
            static_cast<unsigned>(option) <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    set_output(granularity, VirtualMemory::kGranularity);
  });
}

// The address that the program would like is only a hint, and is never followed.
CUresult cuMemAddressReserve(CUdeviceptr* ptr, size_t size, size_t alignment, CUdeviceptr /*addr*/,
                             unsigned long long flags) {
  return with_driver([&] {
    set_output(ptr, 0);
    require_value(flags == 0, "the flags", flags);
    *ptr = system().virtual_memory.reserve(size, alignment);
  });
}

CUresult cuMemAddressFree(CUdeviceptr ptr, size_t size) {
  return with_driver([&] { system().virtual_memory.free_reservation(ptr, size); });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size,
                     const CUmemAllocationProp* prop, unsigned long long flags) {
  return with_driver([&] {
    set_output(handle, 0);
    if (prop == nullptr || flags != 0) fail(Status::kInvalidValue);
    require(prop->type == CU_MEM_ALLOCATION_TYPE_PINNED,
            "the type must be CU_MEM_ALLOCATION_TYPE_PINNED");
    constexpr unsigned kWindowsAndFabric = 0xe;
    const unsigned types = prop->requestedHandleTypes;
    const bool is_exportable = (types & CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) != 0;
    require((types & kWindowsAndFabric) == 0 && (!is_exportable || system().machine.has_ipc),
            "the device does not support that handle type");
    *handle = to_cuda<CUmemGenericAllocationHandle>(system().handles.add(
        std::make_shared<PhysicalMemory>(system().device_memory, device_of(prop->location), size),
        nullptr));
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return with_driver([&] { destroy<PhysicalMemory>(handle); });
}

CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  return with_driver([&] {
    require_value(flags == 0, "the flags", flags);
    system().virtual_memory.map(ptr, size, offset, object_of<PhysicalMemory>(handle));
  });
}

CUresult cuMemUnmap(CUdeviceptr ptr, size_t size) {
  return with_driver([&] {
    system().virtual_memory.unmap(ptr, size, [] {
      // The list is copied, because another thread may add to it during a wait.
      for (const auto& context : std::vector(system().contexts))
        context->wait_for(context->pending_work());
    });
  });
}

CUresult cuMemSetAccess(CUdeviceptr ptr, size_t size, const CUmemAccessDesc* desc, size_t count) {
  return with_driver([&] {
    require(desc != nullptr && count > 0);
    std::vector<std::pair<DeviceId, VirtualMemory::Access>> wanted;
    for (const CUmemAccessDesc& one : std::span(desc, count)) {
      wanted.emplace_back(device_of(one.location), MemoryPool::checked_access(one.flags));
    }
    system().virtual_memory.set_access(ptr, size, wanted);
  });
}
