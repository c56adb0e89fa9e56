// Clean-up code mixes up the host's copy of an array with the device's.
#include "harness/probe/case.h"

const Case kCase{
    .summary = "cudaFree is given ordinary host memory",
    .fix = "Free each pointer with the allocator that it came from",
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, memory/hipFree.cc"},
};

void run(Trial& trial) {
  std::vector<float> on_host(256);
  void* on_device = nullptr;
  SETUP(cudaMalloc(&on_device, on_host.size() * sizeof(float)));
  TRIGGER(cudaFree(trial.fixed() ? on_device : on_host.data()));
}
