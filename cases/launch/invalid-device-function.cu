// Kernels are chosen from a table by data type, and the entry for this type was never filled in.
#include <array>

#include "harness/probe/case.h"
#include "kernels/set_flag.cuh"

const Case kCase{
    .summary = "cudaLaunchKernel is given a null entry from a dispatch table",
    .fix = "Check the table's entry, and fall back to a type that has a kernel",
    .expect = {.errors = {cudaErrorInvalidDeviceFunction, cudaErrorInvalidResourceHandle}},
    .evidence = {Evidence::kReported,
                 "ROCm/hip-tests on NVIDIA, executionControl/hipLaunchCooperativeKernel.cc; CUDA "
                 "13 may take it for a handle"},
};

void run(Trial& trial) {
  constexpr std::size_t kInt32 = 0;
  constexpr std::size_t kInt16 = 1;
  const std::array<const void*, 2> kernels{reinterpret_cast<const void*>(set_flag), nullptr};
  const void* kernel = kernels[kInt16];
  if (trial.fixed() && kernel == nullptr) kernel = kernels[kInt32];
  const DeviceArray<int> flag(1);
  int* pointer = flag.get();
  void* argument = static_cast<void*>(&pointer);

  TRIGGER(cudaLaunchKernel(kernel, 1, 1, &argument, 0, trial.stream()));
  if (trial.observe()) check_data(flag.read()[0] == 1, "the flag");
}
