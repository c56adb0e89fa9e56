// Peer access runs one way, from the current device. Clean-up disables it from the wrong end.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "Peer access is disabled in the direction that was never enabled",
    .fix = "Disable it with the same device current as when it was enabled",
    .needs = {.gpus = 2, .features = {Need::kPeerAccess}},
    .expect = {.errors = {cudaErrorPeerAccessNotEnabled}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaDeviceDisablePeerAccess"},
};

void run(Trial& trial) {
  SETUP(cudaDeviceEnablePeerAccess(1, 0));
  const int current = trial.fixed() ? 0 : 1;
  SETUP(cudaSetDevice(current));
  TRIGGER(cudaDeviceDisablePeerAccess(1 - current));
}
