// The program was built for an older GPU, with machine code only. Machine code does not carry over
// between generations; PTX would have.
#include "harness/probe/case.h"
#include "kernels/set_flag_builds.cuh"

const Case kCase{
    .summary = "A kernel has machine code for sm_75 alone, and no PTX",
    .fix = "Build for this GPU, or include PTX with code=compute_75",
    .needs = {.features = {Need::kCapability80}},
    .expect = {.errors = {cudaErrorNoKernelImageForDevice}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorNoKernelImageForDevice"},
};

void run(Trial& trial) {
  const DeviceArray<int> flag(1);
  const auto set_flag = trial.fixed() ? set_flag_portable : set_flag_sm75_only;

  TRIGGER(set_flag<<<1, 1, 0, trial.stream()>>>(flag.get()));
  if (trial.observe()) check_data(flag.read()[0] == 1, "the flag");
}
