// Two libraries in one process each enable the same link. It is a switch, not a counter.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "Peer access is enabled when it already is",
    .fix = "Enable each link in one place, or treat this error as success and clear it",
    .needs = {.gpus = 2, .features = {Need::kPeerAccess}},
    .expect = {.errors = {cudaErrorPeerAccessAlreadyEnabled}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaDeviceEnablePeerAccess"},
};

void run(Trial& trial) {
  if (!trial.fixed()) SETUP(cudaDeviceEnablePeerAccess(1, 0));
  TRIGGER(cudaDeviceEnablePeerAccess(1, 0));
}
