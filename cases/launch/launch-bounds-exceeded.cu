// __launch_bounds__ reads like a hint to the compiler, but it is also a limit on every launch.
#include "harness/probe/case.h"
#include "kernels/fill_bounded.cuh"

const Case kCase{
    .summary = "A launch has more threads than the kernel's __launch_bounds__",
    .fix = "Take the block size from the same constant as the bound",
    .expect = {.errors = {cudaErrorInvalidValue}},
    .evidence = {Evidence::kReported, "ROCm/hip-tests on NVIDIA, launchBounds/launch_bounds.cc"},
};

void run(Trial& trial) {
  constexpr int kCount = 256;
  const DeviceArray<int> array(kCount);
  const int threads = trial.fixed() ? 128 : 256;

  TRIGGER(fill_bounded<<<kCount / threads, threads, 0, trial.stream()>>>(array.get(), 42));
  if (trial.observe()) check_data(array.read().back() == 42, "the array");
}
