// Choosing and describing devices.
#include <algorithm>
#include <string_view>

#include "emulator/runtime/entry.h"

using namespace gpufault::emulator;
namespace model = device_model;

namespace {

int attribute_value(cudaDeviceAttr attribute) {
  constexpr int kMpsEnabled = 133;  // older toolkits have no name for it
  switch (static_cast<int>(attribute)) {
    case cudaDevAttrComputeCapabilityMajor:
      return model::kMajor;
    case cudaDevAttrComputeCapabilityMinor:
      return model::kMinor;
    case cudaDevAttrMultiProcessorCount:
      return model::kMultiprocessors;
    case cudaDevAttrMaxThreadsPerBlock:
      return model::kMaxThreadsPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlock:
      return model::kSharedBytesPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      return model::kSharedBytesWithOptIn;
    case cudaDevAttrIpcEventSupport:
      return system().machine.has_ipc ? 1 : 0;
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrMemoryPoolsSupported:
      return 1;
    case cudaDevAttrWarpSize:
      return ptx::kWarpSize;
    case cudaDevAttrComputeMode:
      return cudaComputeModeDefault;
    case cudaDevAttrKernelExecTimeout:
    case cudaDevAttrPageableMemoryAccess:
    case cudaDevAttrPageableMemoryAccessUsesHostPageTables:
    case kMpsEnabled:
      return 0;
    default:
      not_emulated("device attribute " + std::to_string(attribute));
  }
}

cudaDeviceProp properties_of(DeviceId device) {
  cudaDeviceProp properties{};
  std::ranges::copy(std::string_view(model::kName), properties.name);
  properties.uuid.bytes[sizeof properties.uuid.bytes - 1] = static_cast<char>(device);
  properties.major = model::kMajor;
  properties.minor = model::kMinor;
  properties.totalGlobalMem = model::kMemoryBytes;
  properties.multiProcessorCount = model::kMultiprocessors;
  properties.warpSize = ptx::kWarpSize;
  properties.maxThreadsPerBlock = model::kMaxThreadsPerBlock;
  properties.maxThreadsPerMultiProcessor = model::kMaxThreadsPerMultiprocessor;
  properties.sharedMemPerBlock = model::kSharedBytesPerBlock;
  std::ranges::copy(model::kMaxBlock, properties.maxThreadsDim);
  std::ranges::copy(model::kMaxGrid, properties.maxGridSize);
  properties.canMapHostMemory = 1;
  properties.unifiedAddressing = 1;
  properties.concurrentKernels = 1;
  return properties;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return with_driver([&] { give(count, static_cast<int>(system().machine.visible.size())); });
}

cudaError_t cudaSetDevice(int device) {
  return with_driver([&] {
    context_of(device);
    this_thread().ordinal = device;
  });
}

cudaError_t cudaGetDevice(int* device) {
  return with_driver([&] { give(device, this_thread().ordinal); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return with_driver([&] { give(prop, properties_of(device_at(device))); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return with_driver([&] {
    device_at(device);
    give(value, attribute_value(attr));
  });
}
