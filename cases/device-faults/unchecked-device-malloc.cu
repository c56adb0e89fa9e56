// malloc in a kernel draws on a heap of 8 MiB, however much memory the GPU has. When that runs out
// it gives null, and reports nothing.
#include "harness/probe/case.h"
#include "kernels/use_scratch.cuh"

const Case kCase{
    .summary = "A kernel uses the null that an exhausted device heap returned",
    .fix = "Raise cudaLimitMallocHeapSize first, and check what malloc returns",
    .hazard = Hazard::kContext,
    .expect = {.errors = {cudaErrorIllegalAddress}, .stage = Stage::kLater, .context_lost = true},
    .evidence = {Evidence::kDocumented,
                 "CUDA Programming Guide, dynamic global memory allocation; driver_types.h, "
                 "cudaErrorIllegalAddress"},
};

void run(Trial& trial) {
  constexpr std::size_t kScratchBytes = std::size_t{16} << 20U;
  if (trial.fixed()) SETUP(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 4 * kScratchBytes));
  const DeviceArray<int> result(1);

  TRIGGER(
      use_scratch<<<1, 1, 0, trial.stream()>>>(kScratchBytes, 42, result.get(), trial.marker()));
  if (trial.observe()) check_data(result.read()[0] == 42, "the value from scratch memory");
}
