// A site turns off the driver's compiler, to keep start-up short. That also stops every program
// that has only PTX for this GPU.
#include <cstdlib>

#include "harness/probe/case.h"
#include "kernels/set_flag_builds.cuh"

const Case kCase{
    .summary = "A kernel has only PTX, and CUDA_DISABLE_PTX_JIT is set",
    .fix = "Unset the variable, or build machine code for this GPU",
    .startup = Startup::kCold,
    .needs = {.features = {Need::kPtxJit}},
    .expect = {.errors = {cudaErrorJitCompilationDisabled}},
    .evidence = {Evidence::kDocumented, "driver_types.h, cudaErrorJitCompilationDisabled"},
};

void run(Trial& trial) {
  setenv("CUDA_DISABLE_PTX_JIT", trial.fixed() ? "0" : "1", 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);      // an earlier run may have left compiled code there
  setenv("CUDA_MODULE_LOADING", "LAZY", 1);  // so that the launch is what loads it
  const DeviceArray<int> flag(1);

  TRIGGER(set_flag_ptx_only<<<1, 1>>>(flag.get()));
  if (trial.observe()) check_data(flag.read()[0] == 1, "the flag");
}
