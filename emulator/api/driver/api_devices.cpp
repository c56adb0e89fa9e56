// Describing devices. A CUdevice is the device's ordinal.
#include <cstdio>

#include "emulator/api/device_description.h"
#include "emulator/api/devices.h"
#include "emulator/api/driver/entry.h"

using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

CUresult cuDeviceGetCount(int* count) {
  return with_driver([&] { set_output(count, static_cast<int>(system().machine.visible.size())); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return with_driver([&] { set_output(device, system().ordinal_of(system().device_at(ordinal))); });
}

CUresult cuDeviceGetName(char* name, int len, CUdevice dev) {
  return with_driver([&] {
    if (name == nullptr || len <= 0) fail(Status::kInvalidValue);
    std::snprintf(name, len, "%s", properties_of(system().device_at(dev)).name);
  });
}

// NOLINTBEGIN(readability-identifier-naming): each toolkit declares only some of the forms
#pragma push_macro("cuDeviceGetUuid")
#undef cuDeviceGetUuid
extern "C" CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice dev) {
  return with_driver([&] { set_output(uuid, properties_of(system().device_at(dev)).uuid); });
}

extern "C" CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice dev) {
  return cuDeviceGetUuid_v2(uuid, dev);
}
#pragma pop_macro("cuDeviceGetUuid")
// NOLINTEND(readability-identifier-naming)

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice dev) {
  return with_driver(
      [&] { set_output(bytes, properties_of(system().device_at(dev)).totalGlobalMem); });
}

CUresult cuDeviceGetAttribute(int* pi, CUdevice_attribute attrib, CUdevice dev) {
  return with_driver([&] { set_output(pi, attribute_of(system().device_at(dev), attrib)); });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice dev) {
  return with_driver([&] {
    const DeviceId device = system().device_at(dev);
    set_output(major, attribute_of(device, cudaDevAttrComputeCapabilityMajor));
    set_output(minor, attribute_of(device, cudaDevAttrComputeCapabilityMinor));
  });
}

// Only MPS can limit a context to some of the multiprocessors.
CUresult cuDeviceGetExecAffinitySupport(int* pi, CUexecAffinityType /*type*/, CUdevice dev) {
  return with_driver([&] {
    std::ignore = system().device_at(dev);
    set_output(pi, 0);
  });
}

CUresult cuDeviceCanAccessPeer(int* canAccessPeer, CUdevice dev, CUdevice peerDev) {
  return with_driver([&] { set_output(canAccessPeer, can_access_peer(dev, peerDev)); });
}
