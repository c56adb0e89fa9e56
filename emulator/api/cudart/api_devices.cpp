// Choosing and describing devices.
#include <span>
#include <utility>

#include "emulator/api/cudart/entry.h"
#include "emulator/api/device_description.h"
#include "emulator/api/devices.h"

using namespace gpufault::emulator;

cudaError_t cudaGetDeviceCount(int* count) {
  return with_driver([&] { set_output(count, static_cast<int>(system().machine.visible.size())); });
}

cudaError_t cudaSetDevice(int device) {
  return with_driver([&] { host_thread().context = &context_of(device); });
}

cudaError_t cudaGetDevice(int* device) {
  return with_driver([&] { set_output(device, current_ordinal()); });
}

// The devices are alike, so the first matches as well as any.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* prop) {
  return with_driver([&] {
    require(prop != nullptr);
    set_output(device, 0);
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return with_driver([&] { set_output(prop, properties_of(system().device_at(device))); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return with_driver([&] { set_output(value, attribute_of(system().device_at(device), attr)); });
}

cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
  return with_driver([&] { write_pci_address(pciBusId, len, device); });
}
