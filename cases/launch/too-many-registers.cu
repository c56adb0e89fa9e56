// 1024 threads are allowed in a block, but not for every kernel: they share the block's registers.
#include "harness/probe/case.h"
#include "kernels/hungry_for_registers.cuh"

const Case kCase{
    .summary = "A launch's threads need more registers than a block has",
    .fix = "Ask cudaFuncGetAttributes how many threads this kernel can have",
    .needs = {.features = {Need::kRegisterCounts}},
    .expect = {.errors = {cudaErrorLaunchOutOfResources}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorLaunchOutOfResources"},
};

void run(Trial& trial) {
  constexpr int kDeviceLimit = 1024;
  const DeviceArray<float> values(kLiveValues);
  cudaFuncAttributes kernel{};
  SETUP(cudaFuncGetAttributes(&kernel, hungry_for_registers));
  if (kernel.maxThreadsPerBlock >= kDeviceLimit)
    skip("this compiler fitted the kernel into 64 registers");
  const int threads = trial.fixed() ? kernel.maxThreadsPerBlock : kDeviceLimit;

  TRIGGER(hungry_for_registers<<<1, threads, 0, trial.stream()>>>(values.get()));
  trial.observe();
}
