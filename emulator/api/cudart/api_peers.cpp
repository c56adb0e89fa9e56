// One device's access to another's memory.
#include "emulator/api/cudart/entry.h"
#include "emulator/api/devices.h"

using namespace gpufault::emulator;

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  return with_driver([&] { set_output(canAccessPeer, can_access_peer(device, peerDevice)); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
  return with_context([&](Context& context) {
    require_value(flags == 0, "the flags", flags);
    context.enable_peer_access(context_of(peerDevice));
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return with_context([&](Context& context) {
    context.disable_peer_access(system().primary_context(system().device_at(peerDevice)));
  });
}
