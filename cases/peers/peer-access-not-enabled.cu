// Pointers are unique across GPUs, and cudaMemcpy takes any of them. So it is easy to think that a
// kernel does too; but even between linked GPUs, access is off until it is enabled.
#include "harness/probe/case.h"
#include "kernels/load_at.cuh"

const Case kCase{
    .summary = "A kernel reads another GPU's memory before peer access is enabled",
    .fix = "Call cudaDeviceEnablePeerAccess first, or copy where that is not possible",
    .hazard = Hazard::kContext,
    .needs = {.gpus = 2},
    .expect = {.errors = {cudaErrorIllegalAddress}, .stage = Stage::kLater, .context_lost = true},
    .evidence = {Evidence::kReported, "pytorch/pytorch#6896; cupy/cupy#5379"},
};

void run(Trial& trial) {
  SETUP(cudaSetDevice(1));
  const DeviceArray<int> remote(1, 7);
  SETUP(cudaSetDevice(0));
  const DeviceArray<int> result(1);

  const int* input = remote.get();
  int is_reachable = 0;
  SETUP(cudaDeviceCanAccessPeer(&is_reachable, 0, 1));
  if (trial.fixed() && is_reachable != 0) {
    SETUP(cudaDeviceEnablePeerAccess(1, 0));
  } else if (trial.fixed()) {
    SETUP(cudaMemcpyPeer(result.get(), 0, remote.get(), 1, remote.bytes()));
    input = result.get();
  }
  TRIGGER(load_at<<<1, 1, 0, trial.stream()>>>(input, 0, result.get(), trial.marker()));
  if (trial.observe()) check_data(result.read()[0] == 7, "the other GPU's value");
}
