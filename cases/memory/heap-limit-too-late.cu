// The device heap is made when a kernel first needs it, and cannot be resized afterwards.
#include "harness/probe/case.h"
#include "kernels/use_scratch.cuh"

const Case kCase{
    .summary = "The device heap is resized after a kernel has used malloc",
    .fix = "Set cudaLimitMallocHeapSize before any launch",
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kDocumented, "cuda_runtime_api.h, cudaDeviceSetLimit"},
};

void run(Trial& trial) {
  const DeviceArray<int> result(1);
  const auto warm_up = [&] {
    SETUP(use_scratch<<<1, 1, 0, trial.stream()>>>(64, 42, result.get(), Marker{}));
    SETUP(cudaDeviceSynchronize());
  };
  if (!trial.fixed()) warm_up();
  TRIGGER(cudaDeviceSetLimit(cudaLimitMallocHeapSize, std::size_t{16} << 20U));
  if (trial.fixed()) warm_up();
}
